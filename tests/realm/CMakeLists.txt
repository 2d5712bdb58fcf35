realmkeep_test(realm CORE
  SOURCES letters_test.cc private_dungeons_test.cc realm_test.cc rebuild_test.cc reload_test.cc
          small_realm.cc storage_test.cc trials_test.cc
  PRIVATE realmkeep::sim)

add_subdirectory(players)
add_subdirectory(world)

realmkeep_test(realm
  SOURCES letters_test.cc parcels_test.cc private_dungeons_test.cc realm_test.cc rebuild_test.cc
          reload_test.cc small_realm.cc storage_test.cc store/commit_bytes_test.cc
          trials_test.cc
  PRIVATE realmkeep::sim)

realmkeep_test(threads THREADED
  SOURCES bridge/bridge_test.cc gateway/gateway_test.cc soak_test.cc
  PRIVATE small_game realmkeep::bridge realmkeep::client)

add_subdirectory(cluster)
add_subdirectory(daemon)
add_subdirectory(gateway)
add_subdirectory(grpc)
add_subdirectory(link)
add_subdirectory(moderation)
add_subdirectory(players)
add_subdirectory(postgres)
add_subdirectory(replay)
add_subdirectory(world)

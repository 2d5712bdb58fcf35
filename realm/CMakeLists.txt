add_subdirectory(store)
add_subdirectory(world)

realmkeep_library(realm
  SOURCES boot.cc core.cc editions.cc eviction.cc feed.cc lobby_line.cc output_log.cc private_dungeons.cc
          prototype_use.cc realm.cc realm_directory.cc rebuilder.cc registrar.cc reloader.cc
          roster.cc runner.cc seats.cc sweeps.cc
  PUBLIC realmkeep::rebuild realmkeep::store
  PRIVATE realmkeep::command realmkeep::ghost realmkeep::interaction realmkeep::kit Boost::headers
          TBB::tbb)

add_subdirectory(players)
add_subdirectory(gateway)
add_subdirectory(report)
add_subdirectory(bridge)
add_subdirectory(trace)
add_subdirectory(admin)
add_subdirectory(daemon)
add_subdirectory(trial EXCLUDE_FROM_ALL)
add_subdirectory(content_test EXCLUDE_FROM_ALL)

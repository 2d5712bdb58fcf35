find_package(rapidcheck CONFIG REQUIRED)

add_library(sandbox STATIC sandbox.cc)
target_link_libraries(sandbox PUBLIC realmkeep::properties GTest::gmock)
realmkeep_protos(sandbox stats.proto)
realmkeep_compile(sandbox COLD)

realmkeep_test(dungeon
  SOURCES cell_map_test.cc events_test.cc fights_test.cc model_test.cc objects_test.cc
          schema_test.cc script/api_test.cc script/engine_test.cc script/failure_test.cc
          script/library_test.cc script/store_test.cc script/vm_test.cc stalled_timers_test.cc
          travel_test.cc
  PRIVATE sandbox realmkeep::script realmkeep::sim realmkeep::world rapidcheck)

add_subdirectory(kit)

find_package(rapidcheck CONFIG REQUIRED)

realmkeep_test(dungeon CORE
  SOURCES cell_map_test.cc events_test.cc model_test.cc objects_test.cc sandbox.cc
          schema_test.cc script/engine_test.cc script/machine_test.cc travel_test.cc
  PRIVATE realmkeep::properties realmkeep::script rapidcheck)
realmkeep_protos(dungeon_test stats.proto)

add_subdirectory(kit)

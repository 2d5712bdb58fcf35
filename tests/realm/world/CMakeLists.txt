realmkeep_test(world
  SOURCES files_test.cc interactions_test.cc mistakes_test.cc scratch_world.cc tiled_test.cc
          toml_test.cc
  PRIVATE realmkeep::properties realmkeep::world absl::strings)
realmkeep_protos(world_test sample.proto)
target_compile_definitions(world_test PRIVATE REALMKEEP_SOURCE_DIR="${PROJECT_SOURCE_DIR}")

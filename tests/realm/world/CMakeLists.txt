realmkeep_test(world
  SOURCES assets_test.cc catalog_sources_test.cc cluster_settings_test.cc files_test.cc
          interactions_test.cc layout_test.cc link_terms_test.cc map_rules_test.cc
          messages_test.cc mistakes_test.cc neighbours_test.cc outside_test.cc scratch_world.cc
          tiled_properties_test.cc tiled_test.cc title_test.cc toml_test.cc
  PRIVATE realmkeep::properties realmkeep::world absl::strings)
realmkeep_protos(world_test sample.proto)
target_compile_definitions(world_test PRIVATE REALMKEEP_SOURCE_DIR="${PROJECT_SOURCE_DIR}")

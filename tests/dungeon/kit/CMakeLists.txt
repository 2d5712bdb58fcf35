realmkeep_test(kit
  SOURCES creatures_test.cc party_test.cc places_test.cc things_test.cc ../command/builder_test.cc
          ../command/command_test.cc ../command/declared_test.cc ../command/handling_test.cc
          ../command/naming_test.cc ../command/wording_test.cc
          ../ghost/ghost_test.cc ../interaction/chains_test.cc ../interaction/vectors_test.cc
  PRIVATE sandbox realmkeep::command realmkeep::ghost realmkeep::script realmkeep::sim
          realmkeep::view realmkeep::world absl::strings)
target_compile_definitions(kit_test PRIVATE REALMKEEP_SOURCE_DIR="${PROJECT_SOURCE_DIR}")

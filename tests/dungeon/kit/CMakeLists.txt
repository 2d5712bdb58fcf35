realmkeep_test(kit CORE
  SOURCES creatures_test.cc party_test.cc things_test.cc ../command/command_test.cc
          ../ghost/ghost_test.cc ../interaction/chains_test.cc ../interaction/vectors_test.cc
  PRIVATE realmkeep::command realmkeep::ghost realmkeep::sim realmkeep::view realmkeep::world
          absl::strings)
target_compile_definitions(kit_test PRIVATE REALMKEEP_SOURCE_DIR="${PROJECT_SOURCE_DIR}")

# The Sandbox is compiled once, for dungeon_test.
add_dependencies(kit_test dungeon_test)
target_sources(kit_test PRIVATE
  "$<FILTER:$<TARGET_OBJECTS:dungeon_test>,INCLUDE,/(sandbox|stats.pb).cc.o$>")

add_library(small_game STATIC small_game.cc)
target_link_libraries(small_game PUBLIC realmkeep::gateway realmkeep::trial)
realmkeep_compile(small_game COLD)

realmkeep_test(players
  SOURCES accounts_test.cc lobby_test.cc ../trace/trace_file_test.cc
  PRIVATE small_game realmkeep::dungeon_verbs realmkeep::kit realmkeep::sim realmkeep::trace)

realmkeep_test(display
  SOURCES menus_test.cc ../../dungeon/display/cues_test.cc ../../dungeon/display/mistakes_test.cc
          ../../dungeon/display/panel_test.cc
  PRIVATE sandbox small_game realmkeep::kit realmkeep::script realmkeep::sim realmkeep::world)

realmkeep_test(connection THREADED
  SOURCES connection_test.cc presence_test.cc
  PRIVATE small_game realmkeep::client realmkeep::kit)

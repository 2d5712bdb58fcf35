add_library(small_game STATIC small_game.cc)
target_link_libraries(small_game PUBLIC realmkeep::gateway realmkeep::trial)
realmkeep_compile_options(small_game)
target_compile_options(small_game PRIVATE -O0)

realmkeep_test(players CORE
  SOURCES lobby_test.cc ../bridge/bridge_test.cc ../gateway/gateway_test.cc
          ../gateway/headcount_test.cc ../gateway/telnet_test.cc ../trace/trace_file_test.cc
  PRIVATE small_game realmkeep::bridge realmkeep::client realmkeep::sim realmkeep::trace)

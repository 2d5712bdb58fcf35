add_library(telnet_transcript STATIC transcript.cc)
target_link_libraries(telnet_transcript PRIVATE realmkeep::base ZLIB::ZLIB)
realmkeep_compile(telnet_transcript COLD)

realmkeep_test(gateway
  SOURCES headcount_test.cc proxies_test.cc telnet_conversation_test.cc telnet_test.cc
  PRIVATE small_game telnet_transcript realmkeep::dungeon_verbs realmkeep::kit realmkeep::sim)

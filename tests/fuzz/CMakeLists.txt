add_library(fuzz_support STATIC bundle.cc lone_dungeon.cc mutate.cc)
target_link_libraries(fuzz_support PUBLIC realmkeep::properties PRIVATE realmkeep::world)
realmkeep_compile(fuzz_support COLD)

realmkeep_fuzzer(blueprint SOURCES blueprint_fuzzer.cc PRIVATE fuzz_support)
realmkeep_fuzzer(link SOURCES link_fuzzer.cc PRIVATE mock_peer)
realmkeep_fuzzer(manifest SOURCES manifest_fuzzer.cc PRIVATE fuzz_support mock_peer)
realmkeep_fuzzer(tiled SOURCES tiled_fuzzer.cc PRIVATE fuzz_support)
realmkeep_fuzzer(world SOURCES world_fuzzer.cc PRIVATE fuzz_support)

add_library(fuzz_talk STATIC talk.cc)
target_link_libraries(fuzz_talk PUBLIC small_game)
realmkeep_compile(fuzz_talk COLD)

realmkeep_fuzzer(protocol SOURCES protocol_fuzzer.cc PRIVATE fuzz_talk)
realmkeep_fuzzer(telnet SOURCES telnet_fuzzer.cc PRIVATE fuzz_talk telnet_transcript)

add_library(fairground STATIC fairground.cc)
target_link_libraries(fairground PUBLIC realmkeep::trial PRIVATE realmkeep::script)
realmkeep_compile(fairground COLD)

realmkeep_test(replay
  SOURCES recording_file_test.cc replay_test.cc
  PRIVATE fairground realmkeep::dungeon_verbs realmkeep::replay)

realmkeep_test(determinism THREADED SOURCES determinism_test.cc PRIVATE fairground)

realmkeep_library(host HOT
  SOURCES activations.cc committer.cc dungeon_border.cc eviction.cc inputs.cc lobby_line.cc memory_share.cc
          parked_edit.cc probes.cc runner.cc seats.cc sweeps.cc
  PUBLIC realmkeep::command realmkeep::control realmkeep::recorder
  PRIVATE realmkeep::display realmkeep::ghost realmkeep::interaction realmkeep::kit)

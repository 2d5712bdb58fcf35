realmkeep_library(host HOT
  SOURCES committer.cc dungeon_border.cc eviction.cc inputs.cc lobby_line.cc parked_edit.cc
          runner.cc seats.cc sweeps.cc
  PUBLIC realmkeep::command realmkeep::control
  PRIVATE realmkeep::display realmkeep::ghost realmkeep::interaction realmkeep::kit)

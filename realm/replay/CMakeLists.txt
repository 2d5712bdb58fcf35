realmkeep_library(replay WARM
  SOURCES catalogs.cc object_history.cc reenact.cc replay.cc replayed_border.cc
  PUBLIC realmkeep::host
  PRIVATE realmkeep::interaction realmkeep::report realmkeep::script realmkeep::world)

realmkeep_library(replay_command COLD
  SOURCES command.cc moment.cc narrator.cc
  PUBLIC realmkeep::replay
  PRIVATE realmkeep::console realmkeep::dungeon_verbs absl::strings absl::time)

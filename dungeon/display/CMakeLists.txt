realmkeep_library(display HOT
  SOURCES panel.cc panel_text.cc panel_watch.cc situation.cc spectator.cc text.cc
  PUBLIC realmkeep::dungeon realmkeep::input_proto realmkeep::protocol absl::function_ref
  PRIVATE realmkeep::kit absl::strings)

realmkeep_library(display HOT
  SOURCES panel.cc
  PUBLIC realmkeep::dungeon realmkeep::protocol
  PRIVATE realmkeep::kit)

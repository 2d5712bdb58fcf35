realmkeep_library(rebuild WARM
  SOURCES broods.cc origins.cc overrides.cc pairing.cc rebuild.cc refuge.cc unedited_rows.cc
  PUBLIC realmkeep::dungeon
  PRIVATE realmkeep::kit)

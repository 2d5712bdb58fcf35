realmkeep_library(rebuild WARM
  SOURCES origins.cc overrides.cc pairing.cc rebuild.cc refuge.cc
  PUBLIC realmkeep::dungeon
  PRIVATE realmkeep::kit)

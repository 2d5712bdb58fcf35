realmkeep_library(rebuild
  SOURCES origins.cc overrides.cc pairing.cc rebuild.cc refuge.cc
  PUBLIC realmkeep::dungeon
  PRIVATE realmkeep::kit)

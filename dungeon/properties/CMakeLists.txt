realmkeep_library(properties
  SOURCES appearance.cc carrying.cc portal.cc standard.cc wander.cc
  PUBLIC realmkeep::dungeon
  PRIVATE absl::strings)

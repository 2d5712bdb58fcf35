realmkeep_library(basic_properties HOT
  SOURCES appearance.cc carrying.cc obstacle.cc portal.cc wander.cc
  PUBLIC realmkeep::dungeon
  PRIVATE absl::strings)

# The kit stands on the basic properties, so the list of them all is a library above both.
realmkeep_library(properties HOT
  SOURCES standard.cc
  PUBLIC realmkeep::basic_properties realmkeep::interaction realmkeep::kit)

realmkeep_library(trial HOT
  SOURCES couriers.cc rig.cc
  PUBLIC realmkeep::realm realmkeep::properties realmkeep::trial_proto
  PRIVATE realmkeep::report)

add_subdirectory(sim)

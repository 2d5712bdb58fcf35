realmkeep_library(trial
  SOURCES couriers.cc rig.cc
  PUBLIC realmkeep::realm realmkeep::properties realmkeep::trial_proto
  PRIVATE realmkeep::report)

add_subdirectory(sim)

realmkeep_library(sim WARM
  SOURCES auditor.cc faults.cc pilgrims.cc simulation.cc
  PUBLIC realmkeep::trial
  PRIVATE realmkeep::report)

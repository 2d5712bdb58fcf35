realmkeep_library(sim WARM
  SOURCES auditor.cc cluster_simulation.cc faults.cc machine.cc pilgrims.cc scripted_pilgrims.cc
          simulated_node.cc simulation.cc
  PUBLIC realmkeep::trial
  PRIVATE realmkeep::cluster realmkeep::players realmkeep::report realmkeep::script)

realmkeep_library(sim WARM
  SOURCES archipelago.cc auditor.cc cluster_simulation.cc faults.cc link_auditor.cc
          link_simulation.cc machine.cc pilgrims.cc scripted_pilgrims.cc simulated_node.cc
          simulation.cc
  PUBLIC realmkeep::trial
  PRIVATE realmkeep::cluster realmkeep::players realmkeep::report realmkeep::script)

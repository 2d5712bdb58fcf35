# The work that these measure is done by other processes.
realmkeep_library(link_trials COLD
  SOURCES census.cc kills.cc pair.cc speed.cc
  PRIVATE realmkeep::cluster_trials realmkeep::link_proto realmkeep::load_parts realmkeep::report
          realmkeep::trial)

realmkeep_library(control WARM
  SOURCES account_book.cc closer.cc depot.cc editions.cc entrance.cc life_cycle.cc parked_objects.cc
          petitions.cc placement.cc planner.cc private_dungeons.cc prototype_use.cc
          rebuilder.cc registrar.cc reloader.cc
  PUBLIC realmkeep::account_proto realmkeep::cluster_proto realmkeep::directory
         realmkeep::rebuild realmkeep::store realmkeep::telemetry)

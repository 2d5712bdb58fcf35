realmkeep_library(control WARM
  SOURCES editions.cc life_cycle.cc parked_objects.cc private_dungeons.cc prototype_use.cc
          rebuilder.cc registrar.cc reloader.cc entrance.cc
  PUBLIC realmkeep::directory realmkeep::rebuild realmkeep::store realmkeep::telemetry)

realmkeep_library(control WARM
  SOURCES depot.cc editions.cc entrance.cc life_cycle.cc parked_objects.cc private_dungeons.cc
          prototype_use.cc rebuilder.cc registrar.cc reloader.cc
  PUBLIC realmkeep::directory realmkeep::rebuild realmkeep::store realmkeep::telemetry)

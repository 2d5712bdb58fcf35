realmkeep_library(telemetry HOT
  SOURCES feed.cc output_log.cc
  PUBLIC realmkeep::dungeon realmkeep::task
  PRIVATE Boost::headers)

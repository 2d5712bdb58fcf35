realmkeep_library(telemetry HOT
  SOURCES feed.cc output_log.cc
  PUBLIC realmkeep::dungeon realmkeep::task
  PRIVATE Boost::headers)

realmkeep_library(roll_call WARM SOURCES roll_call.cc PUBLIC realmkeep::control)

realmkeep_library(telemetry HOT
  SOURCES failure_tally.cc feed.cc output_log.cc
  PUBLIC realmkeep::admin_proto realmkeep::dungeon realmkeep::task
  PRIVATE absl::strings Boost::headers)

realmkeep_library(roll_call WARM SOURCES roll_call.cc PUBLIC realmkeep::control)

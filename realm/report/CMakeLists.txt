realmkeep_library(report WARM
  SOURCES audit.cc dump.cc trace_event_json.cc object_json.cc still_dungeon.cc
  PUBLIC realmkeep::store
  PRIVATE absl::strings)

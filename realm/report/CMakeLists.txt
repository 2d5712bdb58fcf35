realmkeep_library(report
  SOURCES dump.cc object_json.cc still_dungeon.cc
  PUBLIC realmkeep::store
  PRIVATE absl::strings)

realmkeep_library(report
  SOURCES audit.cc dump.cc happening_json.cc json.cc object_json.cc still_dungeon.cc
  PUBLIC realmkeep::store
  PRIVATE absl::strings)

realmkeep_library(trace
  SOURCES keeper.cc trace_file.cc
  PUBLIC realmkeep::realm
  PRIVATE realmkeep::report)

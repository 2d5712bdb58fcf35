realmkeep_library(trace WARM
  SOURCES keeper.cc trace_file.cc
  PUBLIC realmkeep::host
  PRIVATE realmkeep::report)

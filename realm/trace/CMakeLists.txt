realmkeep_library(trace WARM
  SOURCES archive.cc keeper.cc trace_file.cc
  PUBLIC realmkeep::host
  PRIVATE realmkeep::report realmkeep::roll_call)

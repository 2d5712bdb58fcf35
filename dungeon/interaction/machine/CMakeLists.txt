realmkeep_library(chains HOT
  SOURCES admission.cc library.cc machine.cc operations.cc summary.cc
  PUBLIC realmkeep::base realmkeep::chains_proto
  PRIVATE PkgConfig::xxhash)

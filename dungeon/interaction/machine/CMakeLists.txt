realmkeep_library(chains
  SOURCES admission.cc library.cc machine.cc operations.cc summary.cc
  PUBLIC realmkeep::base realmkeep::chains_proto
  PRIVATE PkgConfig::xxhash)

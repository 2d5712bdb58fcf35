realmkeep_library(directory HOT
  SOURCES realm_directory.cc roster.cc
  PUBLIC realmkeep::post
  PRIVATE absl::strings TBB::tbb)

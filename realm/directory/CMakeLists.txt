realmkeep_library(directory HOT
  SOURCES directory_cache.cc realm_directory.cc roster.cc
  PUBLIC realmkeep::post
  PRIVATE absl::strings TBB::tbb)

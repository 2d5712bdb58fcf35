realmkeep_library(post
  SOURCES port.cc post_office.cc
  PUBLIC realmkeep::task realmkeep::proto absl::flat_hash_map)

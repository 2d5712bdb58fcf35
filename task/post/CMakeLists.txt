realmkeep_library(post
  SOURCES letter_desk.cc port.cc post_office.cc
  PUBLIC realmkeep::task realmkeep::proto absl::flat_hash_map)

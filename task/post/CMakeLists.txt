realmkeep_library(post HOT
  SOURCES input.cc letter_desk.cc port.cc post_office.cc search.cc
  PUBLIC realmkeep::task realmkeep::input_proto absl::flat_hash_map)

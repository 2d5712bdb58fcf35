add_subdirectory(machine)

realmkeep_library(interaction HOT
  SOURCES deeds.cc fights.cc interactions.cc manager.cc offers.cc
  PUBLIC realmkeep::chains realmkeep::kit
  PRIVATE absl::cleanup)

realmkeep_library(daemon
  SOURCES daemon.cc open_world.cc stop_signal.cc watchdog.cc
  PUBLIC realmkeep::admin realmkeep::properties
  PRIVATE realmkeep::world CLI11::CLI11)

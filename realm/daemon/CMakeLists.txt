realmkeep_library(daemon COLD
  SOURCES auto_reload.cc daemon.cc folder_watch.cc open_world.cc readiness.cc stop_signal.cc
          watchdog.cc
  PUBLIC realmkeep::admin realmkeep::properties realmkeep::trace
  PRIVATE realmkeep::bridge realmkeep::dungeon_verbs realmkeep::gateway realmkeep::world absl::strings CLI11::CLI11)

realmkeep_library(daemon COLD
  SOURCES authored_files.cc auto_reload.cc daemon.cc folder_watch.cc join_cluster.cc
          node_life.cc open_world.cc readiness.cc stop_signal.cc usable_memory.cc watchdog.cc
  PUBLIC realmkeep::admin realmkeep::properties realmkeep::trace
  PRIVATE realmkeep::bridge realmkeep::cluster realmkeep::console realmkeep::dungeon_verbs realmkeep::gateway
          realmkeep::grpc_network realmkeep::history realmkeep::postgres
          realmkeep::replay_command realmkeep::world
          absl::strings CLI11::CLI11)

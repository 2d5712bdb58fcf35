realmkeep_library(ghost
  SOURCES ghost_table.cc outlook.cc portraits.cc replicator.cc scenery.cc viewer.cc
  PUBLIC realmkeep::dungeon realmkeep::protocol absl::function_ref absl::node_hash_map
  PRIVATE realmkeep::interaction realmkeep::kit)

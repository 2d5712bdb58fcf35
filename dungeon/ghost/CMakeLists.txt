realmkeep_library(ghost HOT
  SOURCES ghost_table.cc field_of_view.cc field_filter.cc lamplight.cc replicator.cc scenery.cc
          setting.cc viewer.cc
  PUBLIC realmkeep::dungeon realmkeep::protocol absl::function_ref absl::node_hash_map
  PRIVATE realmkeep::interaction realmkeep::kit)

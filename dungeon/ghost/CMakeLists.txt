realmkeep_library(ghost HOT
  SOURCES brief_writer.cc field_filter.cc field_of_view.cc ghost_table.cc lamplight.cc looks.cc
          packet_writer.cc portraits.cc replicator.cc scenery.cc setting.cc viewer.cc
  PUBLIC realmkeep::dungeon realmkeep::protocol absl::function_ref absl::node_hash_map
  PRIVATE realmkeep::interaction realmkeep::kit)

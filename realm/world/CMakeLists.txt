add_subdirectory(source)
add_subdirectory(tiled)

realmkeep_library(world HOT
  SOURCES assignment.cc catalog_sources.cc common_properties.cc cross_checks.cc diagnostic.cc
          draft.cc dungeon_file.cc environment_keys.cc interactions.cc link_terms.cc map_hints.cc
          map_meaning.cc map_rules.cc map_script.cc map_sprite.cc messages.cc names.cc neighbours.cc
          object_reader.cc plan_file.cc property_reader.cc prototypes.cc script_assets.cc
          script_field.cc scripts.cc secret.cc settings_file.cc sprites.cc step_reader.cc
          text_map.cc tiled_canvas.cc world.cc
  PUBLIC realmkeep::schema
  PRIVATE realmkeep::interaction realmkeep::script realmkeep::source realmkeep::tiled absl::flat_hash_map absl::strings
          realmkeep::kit_proto realmkeep::sources_proto PkgConfig::regexp TBB::tbb)

realmkeep_library(report WARM
  SOURCES audit.cc dump.cc environment_toml.cc export.cc kit_fields.cc map_drawing.cc
          object_json.cc object_toml.cc still_dungeon.cc toml_text.cc trace_event_json.cc
  PUBLIC realmkeep::store
  PRIVATE realmkeep::rebuild absl::flat_hash_map absl::flat_hash_set absl::strings)

realmkeep_library(tiled WARM
  SOURCES fields.cc geometry.cc json.cc library.cc map.cc picture.cc tile_data.cc xml.cc
  PUBLIC realmkeep::source
  PRIVATE absl::flat_hash_map absl::strings nlohmann_json::nlohmann_json pugixml::pugixml
          ZLIB::ZLIB zstd::libzstd_shared)

realmkeep_library(tiled WARM
  SOURCES custom.cc fields.cc footprint.cc geometry.cc json.cc layout.cc library.cc map.cc
          picture.cc tile_data.cc xml.cc
  PUBLIC realmkeep::source absl::flat_hash_map
  PRIVATE absl::strings nlohmann_json::nlohmann_json pugixml::pugixml
          PkgConfig::regexp ZLIB::ZLIB zstd::libzstd_shared)

realmkeep_library(bridge WARM
  SOURCES boards.cc bridge.cc commands.cc inbox.cc relay.cc uplink.cc
  PUBLIC realmkeep::realm
  PRIVATE realmkeep::bridge_proto realmkeep::net realmkeep::players realmkeep::report
          absl::strings Boost::headers nlohmann_json::nlohmann_json PkgConfig::sodium)

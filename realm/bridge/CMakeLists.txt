realmkeep_library(bridge WARM
  SOURCES boards.cc bridge.cc commands.cc inbox.cc uplink.cc
  PUBLIC realmkeep::realm
  PRIVATE realmkeep::net realmkeep::players realmkeep::report Boost::headers
          nlohmann_json::nlohmann_json PkgConfig::sodium)

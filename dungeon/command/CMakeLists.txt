realmkeep_library(command HOT
  SOURCES actions.cc arguments.cc builder.cc command.cc declared.cc handling.cc help.cc newcomer.cc
          nouns.cc numerals.cc picture.cc readings.cc resolver.cc schema.cc verbs.cc words.cc
  PUBLIC realmkeep::dungeon realmkeep::protocol
  PRIVATE realmkeep::display realmkeep::interaction realmkeep::kit absl::strings
          tomlplusplus::tomlplusplus)

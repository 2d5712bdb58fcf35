realmkeep_library(command HOT
  SOURCES actions.cc arguments.cc builder.cc command.cc declared.cc help.cc
          newcomer.cc nouns.cc picture.cc schema.cc verbs.cc words.cc
  PUBLIC realmkeep::dungeon realmkeep::protocol
  PRIVATE realmkeep::display realmkeep::interaction realmkeep::kit absl::strings
          tomlplusplus::tomlplusplus)

realmkeep_library(command HOT
  SOURCES actions.cc command.cc newcomer.cc nouns.cc picture.cc schema.cc verbs.cc words.cc
  PUBLIC realmkeep::dungeon realmkeep::protocol
  PRIVATE realmkeep::display realmkeep::interaction realmkeep::kit absl::strings)

realmkeep_library(command
  SOURCES actions.cc command.cc nouns.cc picture.cc verbs.cc words.cc
  PUBLIC realmkeep::dungeon
  PRIVATE realmkeep::interaction realmkeep::kit absl::strings)

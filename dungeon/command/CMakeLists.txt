realmkeep_library(command
  SOURCES command.cc nouns.cc picture.cc verbs.cc words.cc
  PUBLIC realmkeep::dungeon
  PRIVATE realmkeep::kit absl::strings)

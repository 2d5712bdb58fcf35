realmkeep_library(command HOT
  SOURCES actions.cc command.cc newcomer.cc nouns.cc picture.cc verbs.cc words.cc
  PUBLIC realmkeep::dungeon
  PRIVATE realmkeep::interaction realmkeep::kit absl::strings)

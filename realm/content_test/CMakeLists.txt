realmkeep_library(content_test
  SOURCES content_test.cc proxies.cc stage.cc world_api.cc
  PUBLIC realmkeep::world
  PRIVATE realmkeep::script realmkeep::source realmkeep::trial)

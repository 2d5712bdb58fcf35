realmkeep_library(content_test WARM
  SOURCES content_test.cc proxies.cc test_realm.cc world_api.cc
  PUBLIC realmkeep::world
  PRIVATE realmkeep::script realmkeep::source realmkeep::trial)

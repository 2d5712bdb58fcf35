realmkeep_library(content_test WARM
  SOURCES content_test.cc fake_players.cc player_api.cc proxies.cc test_realm.cc world_api.cc
  PUBLIC realmkeep::world
  PRIVATE realmkeep::players realmkeep::script realmkeep::source realmkeep::trial)

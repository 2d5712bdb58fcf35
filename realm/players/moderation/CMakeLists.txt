target_sources(realmkeep_players PRIVATE moderator.cc)

realmkeep_test(moderation
  SOURCES logbook_test.cc lookalikes_test.cc sanctions_test.cc
  PRIVATE small_game realmkeep::dungeon_verbs realmkeep::kit realmkeep::sim)

realmkeep_library(admin COLD
  SOURCES acceptor.cc account_verbs.cc calls.cc debug_verbs.cc edit_verbs.cc endpoint.cc link_verbs.cc
          lobby_calls.cc moderation_verbs.cc object_verbs.cc parcel_verbs.cc realm_verbs.cc
          server.cc timer_verbs.cc wording.cc
  PUBLIC realmkeep::realm
  PRIVATE realmkeep::admin_rpc realmkeep::dungeon_verbs realmkeep::players realmkeep::report)

# These hold up a dungeon while they run.
realmkeep_library(dungeon_verbs WARM
  SOURCES dungeon_verbs.cc views.cc
  PUBLIC realmkeep::store
  PRIVATE realmkeep::properties realmkeep::report realmkeep::script realmkeep::world)

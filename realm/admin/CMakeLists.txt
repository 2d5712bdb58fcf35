realmkeep_library(admin
  SOURCES account_verbs.cc edit_verbs.cc endpoint.cc errands.cc object_verbs.cc realm_verbs.cc
          server.cc views.cc
  PUBLIC realmkeep::realm
  PRIVATE realmkeep::admin_proto realmkeep::players realmkeep::properties realmkeep::report
          realmkeep::world)

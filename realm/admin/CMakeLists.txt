realmkeep_library(admin
  SOURCES edit_verbs.cc endpoint.cc errands.cc object_verbs.cc realm_verbs.cc server.cc views.cc
  PUBLIC realmkeep::realm
  PRIVATE realmkeep::admin_proto realmkeep::properties realmkeep::report realmkeep::world)

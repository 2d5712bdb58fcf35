realmkeep_library(players
  SOURCES accounts.cc doorman.cc lobby.cc passwords.cc realm_commands.cc
  PUBLIC realmkeep::account_proto realmkeep::command realmkeep::protocol realmkeep::realm
  PRIVATE realmkeep::ghost realmkeep::interaction realmkeep::kit PkgConfig::sodium)

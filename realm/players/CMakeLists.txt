realmkeep_library(players HOT
  SOURCES accounts.cc authenticator.cc lobby.cc passwords.cc realm_commands.cc
  PUBLIC realmkeep::account_proto realmkeep::command realmkeep::host realmkeep::protocol
  PRIVATE realmkeep::ghost realmkeep::interaction realmkeep::kit PkgConfig::sodium)

realmkeep_library(players HOT
  SOURCES accounts.cc authenticator.cc channel_members.cc client.cc lobby.cc menu_text.cc
          open_menu.cc passwords.cc realm_commands.cc
  PUBLIC realmkeep::account_proto realmkeep::command realmkeep::display realmkeep::host
         realmkeep::protocol
  PRIVATE realmkeep::ghost realmkeep::interaction realmkeep::kit absl::strings
          PkgConfig::sodium)

add_subdirectory(moderation)

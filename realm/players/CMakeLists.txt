realmkeep_library(players HOT
  SOURCES accounts.cc authenticator.cc channel_members.cc client.cc lobby.cc lobby_accounts.cc
          lobby_cluster.cc lobby_guests.cc lobby_news.cc lobby_orders.cc menu_text.cc open_menu.cc
          passwords.cc player_input.cc realm_commands.cc record_writer.cc tokens.cc
  PUBLIC realmkeep::account_proto realmkeep::command realmkeep::display realmkeep::host
         realmkeep::protocol
  PRIVATE realmkeep::ghost realmkeep::interaction realmkeep::kit realmkeep::links absl::strings
          PkgConfig::sodium)

add_subdirectory(moderation)

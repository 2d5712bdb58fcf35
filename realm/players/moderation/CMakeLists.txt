target_sources(realmkeep_players PRIVATE address_bans.cc commands.cc logbook.cc logbook_file.cc
               moderator.cc reports.cc terms.cc)
target_link_libraries(realmkeep_players PUBLIC realmkeep::moderation_proto
                      PRIVATE realmkeep::roll_call)

add_subdirectory(schema)

realmkeep_library(dungeon
  SOURCES audience.cc blueprint.cc build_record.cc calendar.cc chronicle.cc commit.cc core.cc dispatcher.cc
          dungeon.cc funnel.cc game_object.cc lifetime.cc movement.cc object_codec.cc
          object_table.cc out_tray.cc spawn.cc state_quota.cc subscribers.cc swap_catalog.cc timers.cc travel.cc
          tree.cc
  PUBLIC realmkeep::schema absl::any_invocable absl::btree absl::flat_hash_set)

add_subdirectory(properties)
add_subdirectory(kit)
add_subdirectory(interaction)
add_subdirectory(command)
add_subdirectory(ghost)
add_subdirectory(rebuild)
add_subdirectory(script)

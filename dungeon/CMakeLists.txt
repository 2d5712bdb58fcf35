add_subdirectory(schema)

realmkeep_library(dungeon HOT
  SOURCES calendar.cc core.cc dungeon.cc game_object.cc
          dispatch/audience.cc dispatch/dispatcher.cc dispatch/profile.cc dispatch/subscribers.cc
          objects/field_store.cc objects/funnel.cc objects/object_table.cc objects/own_state.cc
          objects/packed_ids.cc objects/state_quota.cc objects/timers.cc objects/traits.cc objects/tree.cc
          objects/weight.cc
          border/chronicle.cc border/horizon.cc border/out_tray.cc
          rules/crossing.cc rules/landing.cc rules/letters.cc rules/lifetime.cc rules/movement.cc
          rules/parcels.cc rules/spawn.cc rules/stalled_timers.cc rules/travel.cc
          save/blueprint.cc save/build_record.cc save/commit.cc save/environment_codec.cc
          save/object_codec.cc save/state_hash.cc save/store_codec.cc save/swap_catalog.cc
  PUBLIC realmkeep::schema absl::any_invocable absl::btree absl::flat_hash_set absl::strings)

add_subdirectory(properties)
add_subdirectory(kit)
add_subdirectory(interaction)
add_subdirectory(display)
add_subdirectory(command)
add_subdirectory(ghost)
add_subdirectory(rebuild)
add_subdirectory(script)

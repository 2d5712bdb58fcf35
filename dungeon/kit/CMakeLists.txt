realmkeep_library(kit HOT
  SOURCES area.cc attributes.cc barrier.cc channels.cc common.cc cooldowns.cc cues.cc doors.cc
          effects.cc equipment.cc facing.cc gathering.cc gifts.cc health.cc inventory.cc kit.cc
          light.cc likeness.cc lots.cc manners.cc member_list.cc party.cc paths.cc pursuit.cc
          queries.cc rays.cc sight.cc spawner.cc speech.cc stacks.cc steps.cc utterance.cc walls.cc
          wear.cc
  PUBLIC realmkeep::basic_properties realmkeep::input_proto realmkeep::kit_proto
  PRIVATE absl::flat_hash_map absl::strings)
realmkeep_protos(realmkeep_kit ${PROJECT_SOURCE_DIR}/proto/gifts.proto)

realmkeep_library(kit HOT
  SOURCES attributes.cc channels.cc common.cc cooldowns.cc cues.cc doors.cc effects.cc equipment.cc
          gathering.cc gifts.cc health.cc inventory.cc kit.cc likeness.cc lots.cc manners.cc
          member_list.cc party.cc paths.cc pursuit.cc queries.cc sight.cc spawner.cc speech.cc
          stacks.cc utterance.cc walls.cc wear.cc
  PUBLIC realmkeep::basic_properties realmkeep::input_proto realmkeep::kit_proto
  PRIVATE absl::flat_hash_map absl::strings)
realmkeep_protos(realmkeep_kit ${PROJECT_SOURCE_DIR}/proto/gifts.proto)

realmkeep_library(kit HOT
  SOURCES attributes.cc channels.cc common.cc cooldowns.cc cues.cc doors.cc effects.cc equipment.cc
          health.cc inventory.cc kit.cc member_list.cc party.cc paths.cc pursuit.cc queries.cc
          sight.cc spawner.cc speech.cc stacks.cc wear.cc
  PUBLIC realmkeep::basic_properties realmkeep::input_proto realmkeep::kit_proto
  PRIVATE absl::flat_hash_map absl::strings)

realmkeep_library(kit
  SOURCES attributes.cc common.cc doors.cc effects.cc equipment.cc health.cc inventory.cc kit.cc
          party.cc paths.cc pursuit.cc roster.cc sight.cc spawner.cc speech.cc stacks.cc wear.cc
  PUBLIC realmkeep::basic_properties realmkeep::kit_proto
  PRIVATE absl::flat_hash_map absl::strings)

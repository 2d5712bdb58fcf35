# The registrar's side.
realmkeep_library(links WARM
  SOURCES agreement.cc arrivals.cc customs.cc departures.cc guests.cc identity.cc ledger.cc link.cc
          manifest.cc office.cc orders.cc packing.cc roll.cc wharf.cc
  PUBLIC realmkeep::control realmkeep::link_proto realmkeep::sources_proto
  PRIVATE realmkeep::kit_proto absl::flat_hash_map absl::flat_hash_set absl::strings PkgConfig::sodium)

# The gateway's.
realmkeep_library(link_lines WARM
  SOURCES line.cc switchboard.cc tunnel.cc
  PUBLIC realmkeep::links realmkeep::net
  PRIVATE OpenSSL::SSL)

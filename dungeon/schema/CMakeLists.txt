realmkeep_library(schema HOT
  SOURCES catalog.cc descriptors.cc mend.cc patch.cc property_types.cc registry.cc services.cc
          value.cc
  PUBLIC realmkeep::base realmkeep::proto absl::flat_hash_map absl::inlined_vector
  PRIVATE absl::strings)

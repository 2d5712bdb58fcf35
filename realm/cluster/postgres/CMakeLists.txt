realmkeep_library(postgres WARM
  SOURCES address.cc archive.cc connection.cc conversion.cc cut.cc pool.cc postgres_database.cc
          schema.cc tables.cc values.cc writes.cc
  PUBLIC realmkeep::database
  PRIVATE PkgConfig::pq absl::strings)

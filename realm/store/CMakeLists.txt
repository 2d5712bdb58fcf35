realmkeep_library(store
  SOURCES backup.cc blob.cc compactor.cc disk.cc high_water.cc journal.cc memory_store.cc
          saved_realm.cc sqlite.cc sqlite_store.cc
  PUBLIC realmkeep::dungeon realmkeep::post
  PRIVATE Boost::headers PkgConfig::xxhash SQLite::SQLite3 zstd::libzstd_shared)

realmkeep_library(store HOT
  SOURCES backup.cc blob.cc commit_bytes.cc compactor.cc disk.cc high_water.cc journal.cc
          lineage.cc memory_store.cc records.cc saved_realm.cc sqlite.cc sqlite_store.cc
  PUBLIC realmkeep::dungeon realmkeep::post
  PRIVATE Boost::headers PkgConfig::xxhash SQLite::SQLite3 zstd::libzstd_shared)

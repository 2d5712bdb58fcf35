# The logbook and the traces of a cluster, on PostgreSQL.
realmkeep_library(history WARM
  SOURCES logbook_tables.cc tables.cc trace_tables.cc
  PUBLIC realmkeep::players realmkeep::trace
  PRIVATE realmkeep::postgres)

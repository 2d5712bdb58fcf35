realmkeep_library(recorder HOT
  SOURCES flight_archive.cc recorder.cc recording_file.cc tape.cc
  PUBLIC realmkeep::recording_proto realmkeep::store realmkeep::telemetry
  PRIVATE absl::strings)

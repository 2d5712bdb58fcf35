realmkeep_library(source HOT
  SOURCES decode.cc expect.cc files.cc location.cc element.cc report.cc toml.cc
  PUBLIC realmkeep::base
  PRIVATE absl::strings PkgConfig::xxhash tomlplusplus::tomlplusplus)

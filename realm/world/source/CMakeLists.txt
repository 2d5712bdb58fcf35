realmkeep_library(source HOT
  SOURCES assets.cc decode.cc expect.cc files.cc location.cc element.cc report.cc toml.cc
  PUBLIC realmkeep::base
  PRIVATE absl::strings PkgConfig::xxhash tomlplusplus::tomlplusplus)

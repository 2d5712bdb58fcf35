realmkeep_library(base
  SOURCES check.cc ids.cc json_text.cc log.cc position.cc text.cc version.cc
  PUBLIC absl::status absl::statusor fmt::fmt
  PRIVATE absl::strings Boost::headers spdlog::spdlog Threads::Threads)
set_source_files_properties(version.cc PROPERTIES
  COMPILE_DEFINITIONS REALMKEEP_VERSION="${PROJECT_VERSION}")

add_subdirectory(net)

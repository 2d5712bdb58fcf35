realmkeep_library(base HOT
  SOURCES check.cc ids.cc json.cc log.cc position.cc status.cc text.cc version.cc
  PUBLIC absl::status absl::statusor fmt::fmt
  PRIVATE absl::strings Boost::headers spdlog::spdlog Threads::Threads)
target_compile_definitions(realmkeep_base PRIVATE REALMKEEP_VERSION="${PROJECT_VERSION}")

add_subdirectory(net)

realmkeep_library(base
  SOURCES check.cc ids.cc log.cc position.cc text.cc
  PUBLIC absl::status absl::statusor fmt::fmt
  PRIVATE absl::strings Boost::headers spdlog::spdlog Threads::Threads)

realmkeep_library(base HOT
  SOURCES check.cc hash.cc ids.cc json.cc log.cc phrasebook.cc position.cc status.cc subnet.cc text.cc
          url.cc version.cc
  PUBLIC absl::status absl::statusor fmt::fmt
  PRIVATE absl::strings Boost::headers spdlog::spdlog Threads::Threads tomlplusplus::tomlplusplus
          PkgConfig::utf8proc PkgConfig::xxhash)
target_compile_definitions(realmkeep_base PRIVATE REALMKEEP_VERSION="${PROJECT_VERSION}")

# The built-in texts, as one string literal.
file(GLOB phrase_files CONFIGURE_DEPENDS phrases/*.toml)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${phrase_files})
set(phrases "")
foreach(file IN LISTS phrase_files)
  file(READ ${file} text)
  string(APPEND phrases "${text}\n")
endforeach()
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/generated/base/phrases.inc
     CONTENT "R\"toml(@phrases@)toml\"\n" @ONLY)
target_include_directories(realmkeep_base PRIVATE ${PROJECT_BINARY_DIR}/generated)
realmkeep_compile_alone("" phrasebook.cc)

add_subdirectory(net)

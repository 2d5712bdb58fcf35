set(page ${CMAKE_CURRENT_BINARY_DIR}/page.cc)
realmkeep_embed_page(status realmkeep::sidecar::StatusPageFiles ${page})

realmkeep_program(realm-sidecar WARM
  SOURCES archive.cc hub.cc login.cc main.cc send.cc site.cc ${page}
  PRIVATE realmkeep::bridge realmkeep::daemon realmkeep::net realmkeep::report realmkeep::world
          absl::strings CLI11::CLI11 nlohmann_json::nlohmann_json PkgConfig::sodium)
if(REALMKEEP_WEB)
  add_dependencies(realm-sidecar realmkeep_web)
endif()
# CLI11 runs once, on a few words; optimizing it would only slow the build.
realmkeep_compile_alone("${flags_of_COLD}" main.cc)

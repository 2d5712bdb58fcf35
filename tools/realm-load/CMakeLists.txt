realmkeep_library(load_parts HOT
  SOURCES bot.cc child.cc copy.cc report.cc town.cc
  PUBLIC realmkeep::client)

add_subdirectory(cluster)
add_subdirectory(link)

realmkeep_program(realm-load HOT
  SOURCES bridge.cc crash.cc hop.cc main.cc players.cc simulate.cc stores.cc travel.cc wander.cc
          world.cc
  PRIVATE realmkeep::cluster_trials realmkeep::daemon realmkeep::link_trials realmkeep::load_parts
          realmkeep::script realmkeep::sim realmkeep::trial CLI11::CLI11
          nlohmann_json::nlohmann_json)
realmkeep_prefer_hot_code(realm-load)
add_dependencies(realm-load realm-sidecar realmctl realmd)
# CLI11 runs once, on a few words; optimizing it would only slow the build.
realmkeep_compile_alone("${flags_of_COLD}" main.cc)

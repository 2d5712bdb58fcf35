realmkeep_program(realm-load HOT
  SOURCES bot.cc bridge.cc child.cc crash.cc hop.cc main.cc players.cc report.cc simulate.cc stores.cc
          travel.cc wander.cc world.cc
  PRIVATE realmkeep::client realmkeep::daemon realmkeep::script realmkeep::sim realmkeep::trial
          CLI11::CLI11 nlohmann_json::nlohmann_json)
add_dependencies(realm-load realm-sidecar realmctl realmd)
# CLI11 runs once, on a few words; optimizing it would only slow the build.
realmkeep_compile_alone("${flags_of_COLD}" main.cc)

add_subdirectory(machine)

realmkeep_library(script
  SOURCES api.cc engine.cc events.cc fields.cc interaction_api.cc interpreter.cc kit_api.cc migration.cc object_api.cc
          place_api.cc program.cc property_api.cc rations.cc realm_api.cc remote.cc services.cc stack.cc
          table_copy.cc values.cc
  PUBLIC realmkeep::dungeon realmkeep::machine
  PRIVATE realmkeep::command realmkeep::interaction realmkeep::kit absl::strings)
target_compile_options(realmkeep_script PRIVATE -fno-plt)

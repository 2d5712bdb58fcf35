add_subdirectory(vm)

realmkeep_library(script HOT
  SOURCES api.cc bindings.cc bridge_functions.cc budget_policy.cc command_declarations.cc display_api.cc
          engine.cc eval.cc events.cc fields.cc interaction_api.cc interpreter.cc
          interpreter_pool.cc kit_api.cc mail_api.cc migration.cc object_api.cc panel_declarations.cc place_api.cc program.cc property_api.cc
          realm_api.cc remote.cc stack.cc store_api.cc table_copy.cc traceback.cc values.cc
  PUBLIC realmkeep::admin_proto realmkeep::dungeon realmkeep::vm
  PRIVATE realmkeep::command realmkeep::display realmkeep::interaction realmkeep::kit absl::strings
          Boost::headers)
target_compile_options(realmkeep_script PRIVATE -fno-plt)

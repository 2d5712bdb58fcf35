# `init` writes the starter world from a copy inside the program, so that it needs no checkout.
set(starter ${PROJECT_SOURCE_DIR}/examples/starter)
file(GLOB_RECURSE starter_files CONFIGURE_DEPENDS RELATIVE ${starter}
     ${starter}/*.toml ${starter}/*.lua ${starter}/*.json ${starter}/*.tmx ${starter}/*.png
     ${starter}/assets/*)
list(REMOVE_DUPLICATES starter_files)
set(STARTER_FILES "")
foreach(file IN LISTS starter_files)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${starter}/${file})
  file(SIZE ${starter}/${file} size)
  file(READ ${starter}/${file} bytes HEX)
  string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${bytes}")
  string(APPEND STARTER_FILES "{\"${file}\", {\"${bytes}\", ${size}}},\n")
endforeach()
configure_file(starter.cc.in starter.cc @ONLY)

realmkeep_program(realmctl COLD
  SOURCES account_verbs.cc arguments.cc client.cc debug_verbs.cc edit_verbs.cc export_verb.cc file_verbs.cc
          link_verbs.cc logbook_verbs.cc main.cc map_verb.cc moderation_verbs.cc
          node_verbs.cc object_verbs.cc progress.cc realm_verbs.cc saved_state.cc
          state_verbs.cc test_verb.cc timer_verbs.cc top.cc trace_verb.cc
          ${CMAKE_CURRENT_BINARY_DIR}/starter.cc
  PRIVATE realmkeep::admin realmkeep::admin_rpc realmkeep::properties realmkeep::report
          realmkeep::content_test realmkeep::net realmkeep::players realmkeep::trace realmkeep::world
          realmkeep::history realmkeep::postgres realmkeep::source realmkeep::console
          realmkeep::replay_command CLI11::CLI11
          nlohmann_json::nlohmann_json)

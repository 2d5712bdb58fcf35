realmkeep_library(console COLD
  SOURCES evaluation.cc line_editor.cc live_view.cc lua_console.cc map_view.cc table.cc terminal.cc
  PUBLIC realmkeep::admin_proto realmkeep::base
  PRIVATE absl::strings PkgConfig::edit)

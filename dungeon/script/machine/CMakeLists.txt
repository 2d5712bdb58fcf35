realmkeep_library(machine
  SOURCES freeze.cc keys.cc library.cc machine.cc pattern.cc string_library.cc table_library.cc
          upvalue_guard.cc
  PUBLIC realmkeep::base PkgConfig::lua
  PRIVATE absl::strings)

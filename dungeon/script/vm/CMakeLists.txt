realmkeep_library(vm HOT
  SOURCES freeze.cc inspect.cc keys.cc library.cc vm.cc pattern.cc string_library.cc table_library.cc
          upvalue_guard.cc weak_guard.cc
  PUBLIC realmkeep::base PkgConfig::lua
  PRIVATE absl::strings)
# A handler makes dozens of small calls into the shared Lua library.
target_compile_options(realmkeep_vm PRIVATE -fno-plt)

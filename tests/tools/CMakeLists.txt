# realmkeep_shell_tests(SUITE SCRIPT) adds each function test_NAME of the script as SUITE.NAME.
function(realmkeep_shell_tests suite script)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${script})
  file(STRINGS ${script} openings REGEX "^test_[a-z0-9_]+\\(\\) {$")
  foreach(opening IN LISTS openings)
    string(REGEX REPLACE "^test_([a-z0-9_]+).*" "\\1" name "${opening}")
    add_test(NAME ${suite}.${name}
             COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/${script} $<TARGET_FILE_DIR:realmctl> ${name})
    set_tests_properties(${suite}.${name} PROPERTIES LABELS other TIMEOUT 300)
  endforeach()
endfunction()

realmkeep_shell_tests(Backup backup_test.sh)
realmkeep_shell_tests(CommandLine command_line_test.sh)
realmkeep_shell_tests(Daemon daemon_test.sh)
realmkeep_shell_tests(DungeonVerbs dungeon_verbs_test.sh)
realmkeep_shell_tests(Formats formats_test.sh)
realmkeep_shell_tests(Load load_test.sh)
realmkeep_shell_tests(ObjectVerbs object_verbs_test.sh)
realmkeep_shell_tests(StorageTrouble storage_trouble_test.sh)

add_library(slow_disk MODULE slow_disk.cc)
realmkeep_compile_options(slow_disk)

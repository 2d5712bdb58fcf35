find_package(GTest CONFIG REQUIRED)
include(GoogleTest)

# The tests that the sanitizers run: all that needs neither gRPC nor the programs.
add_custom_target(core_tests)

# realmkeep_test(NAME [CORE] SOURCES ... PRIVATE ...) makes the test program NAME_test.
function(realmkeep_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "CORE" "" "SOURCES;PRIVATE")
  set(target ${name}_test)
  add_executable(${target} ${arg_SOURCES})
  target_link_libraries(${target} PRIVATE ${arg_PRIVATE} GTest::gmock GTest::gtest_main)
  realmkeep_compile_options(${target})
  # Tests spend their time in the libraries, so optimizing their own code only slows the build.
  target_compile_options(${target} PRIVATE -O0)
  set(label other)
  if(arg_CORE)
    set(label core)
    add_dependencies(core_tests ${target})
  endif()
  gtest_discover_tests(${target} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60
                       PROPERTIES LABELS ${label} TIMEOUT 300)
endfunction()

# realmkeep_fuzzer(NAME SOURCES ... PRIVATE ...) makes the libFuzzer program fuzz/NAME_fuzzer. Without
# REALMKEEP_FUZZ it is only compiled, so that it is linted and keeps up with the code.
function(realmkeep_fuzzer name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;PRIVATE")
  set(target ${name}_fuzzer)
  if(REALMKEEP_FUZZ)
    add_executable(${target} ${arg_SOURCES})
    set_target_properties(${target} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/fuzz)
    target_link_options(${target} PRIVATE -fsanitize=fuzzer)
  else()
    add_library(${target} OBJECT ${arg_SOURCES})
    target_compile_options(${target} PRIVATE -O0)
  endif()
  target_link_libraries(${target} PRIVATE ${arg_PRIVATE})
  realmkeep_compile_options(${target})
endfunction()

add_test(NAME Docs.name_every_limit_and_link_to_what_exists
         COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/docs_test.sh)

add_subdirectory(base)
add_subdirectory(task)
add_subdirectory(dungeon)
add_subdirectory(realm)
add_subdirectory(fuzz)
if(REALMKEEP_PROGRAMS)
  add_subdirectory(tools)
  add_subdirectory(examples)
endif()
if(REALMKEEP_PROGRAMS AND REALMKEEP_WEB)
  # They lie beside the web client's packages, which they import.
  find_program(REALMKEEP_NODE node REQUIRED)
  file(GLOB web_tests CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/client/web/tests/*.test.js)
  foreach(file IN LISTS web_tests)
    cmake_path(GET file STEM name)
    add_test(NAME Web.${name} COMMAND ${REALMKEEP_NODE} ${file})
    set_tests_properties(Web.${name} PROPERTIES LABELS other TIMEOUT 600
                         ENVIRONMENT REALMKEEP_BIN=${PROJECT_BINARY_DIR}/bin)
  endforeach()
endif()

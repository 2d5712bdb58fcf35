find_package(GTest CONFIG REQUIRED)
include(GoogleTest)

# What the sanitizers run. The core tests are all that need neither gRPC nor the programs, and the
# threaded ones are those of them that start threads. Each kind has a label of its name too.
add_custom_target(core_tests)
add_custom_target(threaded_tests)

realmkeep_precompile_game(realmkeep_test_pch COLD <gmock/gmock.h> <gtest/gtest.h>)
target_link_libraries(realmkeep_test_pch PRIVATE GTest::gmock)
add_compile_options($<TARGET_PROPERTY:GTest::gtest,INTERFACE_COMPILE_OPTIONS>)
set(folder_pch realmkeep_test_pch)

# realmkeep_test(NAME [THREADED] SOURCES ... PRIVATE ...) makes the core test program NAME_test.
function(realmkeep_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "THREADED" "" "SOURCES;PRIVATE")
  set(target ${name}_test)
  add_executable(${target} ${arg_SOURCES})
  target_link_libraries(${target} PRIVATE ${arg_PRIVATE} GTest::gmock GTest::gtest_main)
  realmkeep_compile(${target} COLD)
  add_dependencies(core_tests ${target})
  set(label core)
  if(arg_THREADED)
    set(label core-threaded)
    add_dependencies(threaded_tests ${target})
  endif()
  gtest_discover_tests(${target} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60
                       PROPERTIES LABELS ${label} TIMEOUT 300)
endfunction()

# realmkeep_fuzzer(NAME SOURCES ... PRIVATE ...) makes the libFuzzer program fuzz/NAME_fuzzer, and a
# core test that runs it briefly. That takes Clang and a sanitizer. Otherwise it is only compiled, so
# that it is linted and keeps up with the code.
function(realmkeep_fuzzer name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;PRIVATE")
  set(target ${name}_fuzzer)
  if(REALMKEEP_FUZZ OR (REALMKEEP_SANITIZE AND CMAKE_CXX_COMPILER_ID STREQUAL Clang))
    add_executable(${target} ${arg_SOURCES})
    set_target_properties(${target} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/fuzz)
    target_link_options(${target} PRIVATE -fsanitize=fuzzer)
    add_dependencies(core_tests ${target})
    add_test(NAME Fuzz.${name}_survives_its_seeds
             COMMAND ${PROJECT_SOURCE_DIR}/tests/fuzz/briefly.sh ${name} $<TARGET_FILE:${target}>)
    set_tests_properties(Fuzz.${name}_survives_its_seeds PROPERTIES LABELS core TIMEOUT 300)
  else()
    add_library(${target} OBJECT ${arg_SOURCES})
  endif()
  target_link_libraries(${target} PRIVATE ${arg_PRIVATE})
  realmkeep_compile(${target} COLD)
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
  # What follows the file is added to its environment.
  function(realmkeep_web_test name file)
    add_test(NAME Web.${name} COMMAND ${REALMKEEP_NODE} ${file})
    set_tests_properties(Web.${name} PROPERTIES LABELS other TIMEOUT 900)
    set_property(TEST Web.${name} PROPERTY ENVIRONMENT REALMKEEP_BIN=${PROJECT_BINARY_DIR}/bin ${ARGN})
  endfunction()
  foreach(file IN LISTS web_tests)
    cmake_path(GET file STEM name)
    realmkeep_web_test(${name} ${file})
    if(name MATCHES "^page")
      realmkeep_web_test(${name}.firefox ${file} BROWSER=firefox)
    endif()
    if(name MATCHES "^page(-account)?$")
      realmkeep_web_test(${name}.tls ${file} TLS_DELAY_MS=100)
    endif()
  endforeach()
endif()

set(sentry ${PROJECT_SOURCE_DIR}/examples/sentry)

# The example is a project of its own. Compiling it here too puts it under our warnings and lint.
add_library(sentry_example OBJECT ${sentry}/main.cc)
target_link_libraries(sentry_example PRIVATE realmkeep::realmkeep)
realmkeep_compile_options(sentry_example COLD)
realmkeep_protos(sentry_example ${sentry}/sentry.proto)
target_include_directories(sentry_example SYSTEM PRIVATE
                           ${PROJECT_BINARY_DIR}/generated/examples/sentry)

# An instrumented library cannot be linked by a plain project.
if(REALMKEEP_INSTALL AND NOT REALMKEEP_SANITIZE AND NOT REALMKEEP_FUZZ)
  set(environment CXX=${CMAKE_CXX_COMPILER} CMAKE_GENERATOR=${CMAKE_GENERATOR}
                  CMAKE_CXX_COMPILER_LAUNCHER=${CMAKE_CXX_COMPILER_LAUNCHER})
  foreach(check IN ITEMS headers_compile_alone example_builds_and_runs
                         example_of_0_1_builds_and_runs documented_program_builds)
    add_test(NAME Installed.${check}
             COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/install_test.sh ${PROJECT_BINARY_DIR} ${check})
    set_tests_properties(Installed.${check} PROPERTIES
                         LABELS other TIMEOUT 300 ENVIRONMENT "${environment}")
  endforeach()
endif()

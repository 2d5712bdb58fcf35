# It is one test to CTest, so that all its cases share one PostgreSQL.
add_executable(postgres_test address_test.cc contract_test.cc history_test.cc server_test.cc
               test_server.cc)
target_link_libraries(postgres_test PRIVATE realmkeep::history realmkeep::postgres GTest::gmock
                      GTest::gtest_main)
target_compile_definitions(postgres_test PRIVATE REALMKEEP_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
realmkeep_compile(postgres_test COLD)
add_dependencies(core_tests postgres_test)
add_test(NAME Postgres.keeps_the_contract_of_a_database COMMAND postgres_test)
set_tests_properties(Postgres.keeps_the_contract_of_a_database PROPERTIES LABELS core TIMEOUT 600)

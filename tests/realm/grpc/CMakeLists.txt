# It needs gRPC, so it is no core test.
add_executable(grpc_network_test framing_test.cc grpc_network_test.cc)
target_link_libraries(grpc_network_test PRIVATE realmkeep::grpc_network realmkeep::base gRPC::grpc++
                      GTest::gmock GTest::gtest_main)
realmkeep_compile(grpc_network_test COLD)
gtest_discover_tests(grpc_network_test DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60
                     PROPERTIES LABELS other TIMEOUT 120)

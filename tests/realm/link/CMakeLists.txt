add_library(mock_peer STATIC mock_peer.cc)
target_link_libraries(mock_peer PUBLIC realmkeep::sim PRIVATE realmkeep::report)
realmkeep_compile(mock_peer COLD)

realmkeep_test(link
  SOURCES crossing_test.cc peer_test.cc tunnel_test.cc
  PRIVATE mock_peer realmkeep::kit realmkeep::link_lines realmkeep::report)

realmkeep_test(line THREADED
  SOURCES line_test.cc
  PRIVATE mock_peer realmkeep::gateway realmkeep::link_lines)

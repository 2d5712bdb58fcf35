realmkeep_library(net HOT
  SOURCES crew.cc loop.cc proxies.cc requests.cc response.cc socket_wire.cc tcp.cc tls.cc udp.cc
          web_socket.cc
  PUBLIC realmkeep::base
  PRIVATE absl::any_invocable absl::inlined_vector absl::strings Boost::headers OpenSSL::SSL PkgConfig::enet
          PkgConfig::xxhash Threads::Threads)
if(REALMKEEP_SANITIZE MATCHES thread)
  # ThreadSanitizer knows no fences, and a loop that has one thread needs none.
  target_compile_definitions(realmkeep_net PRIVATE BOOST_ASIO_DISABLE_FENCED_BLOCK)
endif()

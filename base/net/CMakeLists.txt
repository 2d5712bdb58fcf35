realmkeep_library(net
  SOURCES loop.cc requests.cc socket_wire.cc tcp.cc udp.cc web_socket.cc
  PUBLIC realmkeep::base
  PRIVATE absl::strings Boost::headers OpenSSL::SSL PkgConfig::enet Threads::Threads)
# Sockets spend their time in the kernel, so optimizing Beast further would only slow the build. With
# a sanitizer, optimizing it at all takes minutes.
set(level -O1)
if(REALMKEEP_SANITIZE)
  set(level -O0)
endif()
set_source_files_properties(web_socket.cc PROPERTIES COMPILE_OPTIONS "-g0;${level}")
if(REALMKEEP_SANITIZE MATCHES thread)
  # ThreadSanitizer knows no fences, and a loop that has one thread needs none.
  target_compile_definitions(realmkeep_net PRIVATE BOOST_ASIO_DISABLE_FENCED_BLOCK)
endif()

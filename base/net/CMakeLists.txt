realmkeep_library(net
  SOURCES loop.cc socket_wire.cc tcp.cc udp.cc web_socket.cc
  PUBLIC realmkeep::base
  PRIVATE Boost::headers OpenSSL::SSL PkgConfig::enet Threads::Threads)
# Sockets spend their time in the kernel, so optimizing Beast further would only slow the build.
set_source_files_properties(web_socket.cc PROPERTIES COMPILE_OPTIONS "-O1;-g0")

realmkeep_library(grpc_network WARM
  SOURCES answerer.cc completions.cc credentials.cc dialer.cc framing.cc grpc_network.cc
          node_socket.cc
  PUBLIC realmkeep::cluster_proto
  PRIVATE realmkeep::task absl::synchronization gRPC::grpc++ OpenSSL::Crypto)

#pragma once

// Mutual TLS with no authority: a peer is known by its exact certificate.

#include <absl/status/statusor.h>
#include <grpcpp/security/credentials.h>
#include <grpcpp/security/server_credentials.h>

#include <functional>
#include <memory>
#include <string>
#include <string_view>

namespace realmkeep::cluster {

// Every certificate has it. It proves nothing, but gRPC complains of a call that asks for another.
inline constexpr char kCertificateName[] = "realmkeep-node";

// Both are in PEM.
struct NodeIdentity {
  std::string key;
  std::string certificate;
};

// A new key, and a certificate that it has signed itself.
absl::StatusOr<NodeIdentity> MakeNodeIdentity();

// For calling the holder of `certificate`, and nobody else.
std::shared_ptr<grpc::ChannelCredentials> CallerCredentials(const NodeIdentity& self,
                                                            std::string certificate);

// `is_known` is asked on any thread, during the handshake, so a stranger never gets to speak
// HTTP/2.
std::shared_ptr<grpc::ServerCredentials> CalleeCredentials(
    const NodeIdentity& self, std::function<bool(std::string_view certificate)> is_known);

}  // namespace realmkeep::cluster

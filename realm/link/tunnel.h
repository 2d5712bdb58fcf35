#pragma once

#include <absl/status/statusor.h>

#include <memory>
#include <optional>
#include <string>
#include <string_view>

struct ssl_ctx_st;
struct ssl_st;

namespace realmkeep::links {

// Frames between two realms, inside TLS 1.3, over any stream of bytes. It has no socket.
//
// Each end shows a certificate that it has signed itself. That counts for nothing but the Ed25519
// key in it, which the handshake proves. Whether that key is welcome is for the caller to say.
class Tunnel {
 public:
  // What all of a realm's tunnels share.
  using Credentials = std::shared_ptr<ssl_ctx_st>;
  static Credentials CredentialsOf(std::string_view secret);

  Tunnel(const Credentials& credentials, bool is_caller);

  // Takes what the other end has sent. After a failure, nothing more can be read.
  absl::Status Feed(std::string_view bytes);
  // Empty until the handshake is over.
  const std::string& peer_key() const { return peer_key_; }
  // Nothing until a whole one has come.
  absl::StatusOr<std::optional<std::string>> TakeFrame();

  // Only after the handshake.
  void Send(std::string_view frame);
  // For the other end.
  std::string TakeOutput(size_t most_bytes);

 private:
  absl::Status Shake();

  std::unique_ptr<ssl_st, void (*)(ssl_st*)> tls_;
  std::string peer_key_;
  // Decrypted.
  std::string input_;
};

}  // namespace realmkeep::links

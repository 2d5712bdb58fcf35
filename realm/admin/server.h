#pragma once

#include <absl/status/statusor.h>

#include <filesystem>
#include <functional>
#include <memory>
#include <string>

namespace realmkeep {

class RealmCore;

// The header in which a caller names its user, for the record of what admins did.
inline constexpr const char* kUserHeader = "user-bin";

// Serves proto/admin.proto, debug.proto, moderation.proto and link_admin.proto on the world's admin
// socket, which only its owner can use, for as long as the object lives. Calls run on gRPC's
// threads.
class AdminServer {
 public:
  struct Options {
    std::filesystem::path world;
    // For `status`.
    std::string name;
    std::string version;
    std::string threading;
    std::string http;
    std::string telnet;
    std::string udp;
    std::string metrics;
    std::string telnet_tls;
    std::string bridge;
    // Asks the daemon to exit. The call then waits for the realm's shutdown.
    std::function<void()> on_shutdown;
    std::function<absl::Status()> flush_traces;
    // In a cluster, where the daemon hands its dungeons over before it shuts the realm down: waits
    // until it has done both.
    std::function<void()> await_leaving;
  };

  // The caller must hold the WorldLock, as this replaces any socket that is there.
  static absl::StatusOr<std::unique_ptr<AdminServer>> Start(RealmCore& realm, Options options);

  // Lets calls in progress end.
  virtual ~AdminServer() = default;
};

}  // namespace realmkeep

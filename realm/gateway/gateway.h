#pragma once

#include <absl/status/statusor.h>

#include <filesystem>
#include <memory>

#include "realm/players/passwords.h"
#include "realm/world/settings.h"

namespace realmkeep {

class RealmCore;

// Lets players in, for as long as it lives. One thread of its own runs the lobby and the sockets,
// and with many of those, helpers take a share. Destroy it before the realm.
class Gateway {
 public:
  // Each is "host:port", or empty if nothing listens.
  struct Addresses {
    std::string http;
    std::string telnet;
    std::string udp;
    std::string metrics;
    std::string telnet_tls;
  };

  // Further threads, which take the sockets past the gateway's own.
  struct Helpers {
    static Helpers ForThisMachine();

    int threads = 0;
    size_t sockets_without = 0;
  };

  // The files that the settings name are relative to `world`.
  static absl::StatusOr<std::unique_ptr<Gateway>> Start(
      RealmCore& realm, const Settings& settings, const std::filesystem::path& world,
      players::HashCost cost = {}, Helpers helpers = Helpers::ForThisMachine());
  virtual ~Gateway() = default;

  virtual const Addresses& addresses() const = 0;

  // Sends every player away, and stops listening. It returns once that is under way.
  virtual void Close() = 0;
};

}  // namespace realmkeep

#pragma once

#include <absl/status/statusor.h>

#include <memory>
#include <string>

namespace realmkeep {

class RealmCore;

// Keeps a sidecar told of the realm, and takes its commands, for as long as the object lives. One
// thread of its own does all that can wait. docs/bridge.md has the wire form. Destroy it before the
// realm and its gateway.
class Bridge {
 public:
  struct Options {
    std::string address;
    // Empty to refuse all commands.
    std::string secret;
    std::string realm_name;
  };

  static absl::StatusOr<std::unique_ptr<Bridge>> Start(RealmCore& realm, Options options);

  // For a node that is about to leave its cluster: waits a little for its events to be passed on.
  virtual void Leave() = 0;

  // Writes what the socket will still take without a wait.
  virtual ~Bridge() = default;
};

}  // namespace realmkeep

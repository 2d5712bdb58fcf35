#pragma once

#include <absl/status/statusor.h>

#include <string>

namespace realmkeep::sidecar {

// Gives a command to the sidecar at `address`, and waits for the realm's result, which is JSON.
absl::StatusOr<std::string> Send(const std::string& address, const std::string& secret,
                                 const std::string& name, const std::string& arguments);

}  // namespace realmkeep::sidecar

#pragma once

// Secrets that stand in files of their own, so that realm.toml and command lines need have none.

#include <absl/status/statusor.h>

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace realmkeep {

// The names of the systemd credentials that the package's units load.
inline constexpr std::string_view kBridgeSecretCredential = "realmkeep.bridge-secret";
inline constexpr std::string_view kStatusPasswordCredential = "realmkeep.status-password";

// The one line of a text file, in any encoding that an authored file may have. Spaces count.
absl::StatusOr<std::string> ReadSecret(const std::filesystem::path& file);

// A warning, if the file's mode lets every user of the machine read it.
std::optional<std::string> ExposureOf(const std::filesystem::path& file);

// Whether a libpq connection string, in either of its forms, holds a password.
bool HoldsPassword(std::string_view connection);

// Its file, if the service manager has given this process that credential.
std::optional<std::filesystem::path> FindCredential(std::string_view name);

}  // namespace realmkeep

#pragma once

// Argon2id. A hash takes some 20 ms, so these are for neither a dungeon's thread nor the gateway's.

#include <absl/status/statusor.h>

#include <cstddef>
#include <string>
#include <string_view>

namespace realmkeep::players {

// The least that OWASP recommends. A hash records its cost, so raising this breaks no account.
struct HashCost {
  unsigned passes = 2;
  size_t memory_bytes = size_t{19} << 20;
};

absl::StatusOr<std::string> HashPassword(std::string_view password, HashCost cost = {});
// It fails, and does not say no, if there is too little memory to tell.
absl::StatusOr<bool> PasswordFits(const std::string& hash, std::string_view password);

// These are quick.
absl::Status CheckPassword(std::string_view password);
// All that follows a typed line's first two words and one blank; empty if that is only blanks.
std::string_view PasswordOn(std::string_view line);
std::string RandomBytes(size_t count);
std::string RandomPassword();
// For a secret that is too long to guess, and so needs neither salt nor cost.
std::string Digest(std::string_view secret);

}  // namespace realmkeep::players

#include "realm/players/passwords.h"

#include <sodium.h>

#include "base/check.h"
#include "base/limits.h"
#include "base/status.h"

namespace realmkeep::players {
namespace {

void Prepare() { RK_CHECK(sodium_init() >= 0); }

}  // namespace

absl::StatusOr<std::string> HashPassword(std::string_view password, HashCost cost) {
  Prepare();
  char hash[crypto_pwhash_argon2id_STRBYTES];
  if (crypto_pwhash_argon2id_str(hash, password.data(), password.size(), cost.passes,
                                 cost.memory_bytes) != 0) {
    return Unavailable("the realm is short of memory");
  }
  return hash;
}

bool PasswordFits(const std::string& hash, std::string_view password) {
  Prepare();
  return crypto_pwhash_argon2id_str_verify(hash.c_str(), password.data(), password.size()) == 0;
}

absl::Status CheckPassword(std::string_view password) {
  if (password.size() >= limits::kMinPasswordBytes &&
      password.size() <= limits::kMaxPasswordBytes) {
    return absl::OkStatus();
  }
  return Invalid("a password needs from {} to {} characters", limits::kMinPasswordBytes,
                 limits::kMaxPasswordBytes);
}

std::string RandomBytes(size_t count) {
  Prepare();
  std::string bytes(count, '\0');
  randombytes_buf(bytes.data(), bytes.size());
  return bytes;
}

std::string RandomPassword() {
  // 32 that cannot be taken for each other.
  constexpr std::string_view kLetters = "abcdefghijkmnpqrstuvwxyz23456789";
  std::string password = RandomBytes(16);
  for (char& letter : password)
    letter = kLetters[static_cast<unsigned char>(letter) % kLetters.size()];
  return password;
}

}  // namespace realmkeep::players

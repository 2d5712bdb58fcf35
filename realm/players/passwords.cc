#include "realm/players/passwords.h"

#include <absl/strings/numbers.h>
#include <absl/strings/str_split.h>
#include <sodium.h>

#include <vector>

#include "base/check.h"
#include "base/limits.h"
#include "base/status.h"

namespace realmkeep::players {
namespace {

void Prepare() { RK_CHECK(sodium_init() >= 0); }

absl::Status ShortOfMemory() { return Unavailable("the realm is short of memory"); }

// Empty if it is malformed.
std::vector<uint8_t> FromBase64(const std::string& text) {
  std::vector<uint8_t> bytes(text.size() + 1);
  size_t size = 0;
  const bool is_sound =
      sodium_base642bin(bytes.data(), bytes.size(), text.data(), text.size(), nullptr, &size,
                        nullptr, sodium_base64_VARIANT_ORIGINAL_NO_PADDING) == 0;
  bytes.resize(is_sound ? size : 0);
  return bytes;
}

}  // namespace

absl::StatusOr<std::string> HashPassword(std::string_view password, HashCost cost) {
  Prepare();
  char hash[crypto_pwhash_argon2id_STRBYTES];
  if (crypto_pwhash_argon2id_str(hash, password.data(), password.size(), cost.passes,
                                 cost.memory_bytes) != 0) {
    return ShortOfMemory();
  }
  return hash;
}

// libsodium's own crypto_pwhash_str_verify reports a lack of memory as a mismatch.
absl::StatusOr<bool> PasswordFits(const std::string& hash, std::string_view password) {
  Prepare();
  // $argon2id$v=19$m=KIB,t=PASSES,p=1$SALT$DIGEST
  const std::vector<std::string> parts = absl::StrSplit(hash, absl::ByAnyChar("$=,"));
  size_t kib = 0;
  unsigned passes = 0;
  if (parts.size() != 12 || !absl::SimpleAtoi(parts[5], &kib) ||
      !absl::SimpleAtoi(parts[7], &passes))
    return false;
  const std::vector<uint8_t> salt = FromBase64(parts[10]), wanted = FromBase64(parts[11]);
  if (salt.size() != crypto_pwhash_argon2id_SALTBYTES || wanted.empty()) return false;

  std::vector<uint8_t> got(wanted.size());
  if (crypto_pwhash_argon2id(got.data(), got.size(), password.data(), password.size(), salt.data(),
                             passes, kib << 10, crypto_pwhash_argon2id_ALG_ARGON2ID13) != 0) {
    return ShortOfMemory();
  }
  return sodium_memcmp(got.data(), wanted.data(), got.size()) == 0;
}

absl::Status CheckPassword(std::string_view password) {
  if (password.size() >= limits::kMinPasswordBytes &&
      password.size() <= limits::kMaxPasswordBytes) {
    return absl::OkStatus();
  }
  return Invalid("a password needs from {} to {} characters", limits::kMinPasswordBytes,
                 limits::kMaxPasswordBytes);
}

std::string_view PasswordOn(std::string_view line) {
  constexpr std::string_view kBlanks = " \t";
  size_t end = 0;
  for (int word = 0; word < 2; ++word)
    end = line.find_first_of(kBlanks, line.find_first_not_of(kBlanks, end));
  return line.find_first_not_of(kBlanks, end) == line.npos ? "" : line.substr(end + 1);
}

std::string RandomBytes(size_t count) {
  Prepare();
  std::string bytes(count, '\0');
  randombytes_buf(bytes.data(), bytes.size());
  return bytes;
}

std::string Digest(std::string_view secret) {
  Prepare();
  uint8_t digest[crypto_generichash_BYTES];
  crypto_generichash(digest, sizeof digest, reinterpret_cast<const uint8_t*>(secret.data()),
                     secret.size(), nullptr, 0);
  return {std::begin(digest), std::end(digest)};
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

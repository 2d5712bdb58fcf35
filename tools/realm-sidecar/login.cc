#include "tools/realm-sidecar/login.h"

#include <absl/strings/escaping.h>
#include <absl/strings/match.h>
#include <sodium.h>

#include "base/status.h"

namespace realmkeep::sidecar {
namespace {

// Empty if the header is not of the Basic scheme, or is malformed.
std::string PasswordIn(std::string_view authorization) {
  constexpr char kScheme[] = "Basic ";
  const std::string header(authorization);
  std::string pair;
  if (!absl::StartsWithIgnoreCase(header, kScheme) ||
      !absl::Base64Unescape(header.substr(sizeof(kScheme) - 1), &pair)) {
    return "";
  }
  const size_t colon = pair.find(':');
  return colon == pair.npos ? "" : pair.substr(colon + 1);
}

}  // namespace

absl::StatusOr<Login> Login::With(std::string_view password) {
  if (sodium_init() < 0) return Unavailable("libsodium cannot start");
  if (password.size() < kMinPasswordBytes) {
    return Invalid("the password must have {} bytes or more; `openssl rand -base64 18` makes one",
                   kMinPasswordBytes);
  }
  return Login(DigestOf(password));
}

Login::Digest Login::DigestOf(std::string_view text) {
  Digest digest;
  crypto_generichash(digest.data(), digest.size(),
                     reinterpret_cast<const unsigned char*>(text.data()), text.size(), nullptr, 0);
  return digest;
}

Login::Verdict Login::Judge(std::string_view authorization, std::string_view caller, Time now) {
  if (now >= window_end_) guesses_.clear();
  const bool has_own_count = guesses_.size() < kMaxGuessers || guesses_.contains(caller);
  const std::string guesser(has_own_count ? caller : "");
  // Even the right password is refused, or the answer would still tell it from the wrong ones.
  if (const auto count = guesses_.find(guesser);
      count != guesses_.end() && count->second >= kMaxGuessesPerWindow) {
    return Verdict::kMustWait;
  }
  // A browser always asks without one first.
  const std::string password = PasswordIn(authorization);
  if (password.empty()) return Verdict::kRefused;
  if (sodium_memcmp(DigestOf(password).data(), password_.data(), password_.size()) == 0) {
    return Verdict::kAdmitted;
  }
  if (guesses_.empty()) window_end_ = now + kWindow;
  ++guesses_[guesser];
  failures_.Report("login", fmt::format("a wrong password came from {}", caller), now);
  return Verdict::kRefused;
}

}  // namespace realmkeep::sidecar

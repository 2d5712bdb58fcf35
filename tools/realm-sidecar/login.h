#pragma once

#include <absl/status/statusor.h>

#include <array>
#include <chrono>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>

#include "base/throttled_log.h"
#include "base/time.h"

namespace realmkeep::sidecar {

// HTTP's Basic scheme, with one password and any user name. It belongs to the loop's thread.
class Login {
 public:
  enum class Verdict : uint8_t { kAdmitted, kRefused, kMustWait };

  // The limit on guesses is for each address, so only length helps against one who has many.
  static constexpr size_t kMinPasswordBytes = 12;
  // An address that has guessed so often is not listened to until the window ends.
  static constexpr int kMaxGuessesPerWindow = 10;
  static constexpr std::chrono::seconds kWindow{60};
  // Past this many in a window, all further addresses share one count.
  static constexpr size_t kMaxGuessers = 1000;

  static absl::StatusOr<Login> With(std::string_view password);

  // `authorization` is the request's header of that name.
  Verdict Judge(std::string_view authorization, std::string_view caller, Time now);

 private:
  // Digests are compared, so that the time taken tells nothing, not even the password's length.
  using Digest = std::array<unsigned char, 32>;

  explicit Login(const Digest& password) : password_(password) {}
  static Digest DigestOf(std::string_view text);

  Digest password_;
  std::map<std::string, int, std::less<>> guesses_;
  Time window_end_ = Time::min();
  ThrottledLog failures_{Severity::kWarning};
};

}  // namespace realmkeep::sidecar

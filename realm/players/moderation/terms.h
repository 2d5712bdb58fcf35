#pragma once

#include <absl/status/statusor.h>

#include <optional>
#include <string>
#include <string_view>

#include "base/phrasebook.h"
#include "base/time.h"

namespace realmkeep::players {

// How long a ban or a mute lasts, and why.
struct Terms {
  // `span` is such as "10m" or "1h30m", or empty. A refusal is fit to show.
  static absl::StatusOr<Terms> Read(std::string_view span, std::string_view reason,
                                    const Phrasebook& phrases);

  // Nothing if it is for good.
  std::optional<Duration> span;
  std::string reason;
};

// `what`, and then the reason if there is one.
std::string WithReason(const Phrasebook& phrases, std::string what, std::string_view reason);

}  // namespace realmkeep::players

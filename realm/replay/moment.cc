#include "realm/replay/moment.h"

#include <absl/strings/numbers.h>
#include <absl/strings/strip.h>
#include <absl/time/time.h>

#include "base/status.h"
#include "base/text.h"

namespace realmkeep::replay {
namespace {

absl::Time TimeOf(const proto::Recording& recording, Duration at) {
  return absl::FromUnixMicros(recording.dungeon_zero_us() - recording.unix_epoch_us() +
                              recording.began_us() + at.count());
}

}  // namespace

int64_t UnixMsOf(const proto::Recording& recording, Duration at) {
  return absl::ToUnixMillis(TimeOf(recording, at));
}

std::string SecondsText(Duration at) {
  return fmt::format("{:.3f} s", std::chrono::duration<double>(at).count());
}

std::string ClockText(const proto::Recording& recording, Duration at) {
  return absl::FormatTime("%H:%M:%E3S", TimeOf(recording, at), absl::UTCTimeZone());
}

std::string DateText(const proto::Recording& recording) {
  return absl::FormatTime("%F", TimeOf(recording, {}), absl::UTCTimeZone());
}

absl::StatusOr<Duration> ParseMoment(const proto::Recording& recording, const std::string& text) {
  const Duration length(recording.ended_us() - recording.began_us());
  absl::Duration at;
  absl::Time clock;
  if (double seconds = 0; absl::SimpleAtod(absl::StripSuffix(text, "s"), &seconds)) {
    at = absl::Seconds(seconds);
  } else if (absl::ParseTime("%F %H:%M:%E*S", DateText(recording) + ' ' + text, &clock, nullptr)) {
    at = clock - TimeOf(recording, {});
    // It may run past midnight.
    if (at < -absl::Hours(12)) at += absl::Hours(24);
  } else {
    return Invalid("\"{}\" is neither `failure`, a number of seconds, nor a time such as 23:41:07",
                   Printable(text));
  }
  if (at >= absl::ZeroDuration() && at <= absl::FromChrono(length))
    return absl::ToChronoMicroseconds(at);
  return Invalid("{} is outside the recording, which lasts {}, from {} to {} UTC", Printable(text),
                 SecondsText(length), ClockText(recording, {}), ClockText(recording, length));
}

}  // namespace realmkeep::replay

#pragma once

// Times within a recording, as people read and write them. Each counts from its beginning.

#include <absl/status/statusor.h>

#include <string>

#include "base/time.h"
#include "proto/recording.pb.h"

namespace realmkeep::replay {

// Since 1970.
int64_t UnixMsOf(const proto::Recording& recording, Duration at);

// "12.345 s"
std::string SecondsText(Duration at);
// "23:41:07.345", in UTC.
std::string ClockText(const proto::Recording& recording, Duration at);
// "2026-01-31"
std::string DateText(const proto::Recording& recording);

// Either of the first two, with or without its fraction. It must be within the recording.
absl::StatusOr<Duration> ParseMoment(const proto::Recording& recording, const std::string& text);

}  // namespace realmkeep::replay

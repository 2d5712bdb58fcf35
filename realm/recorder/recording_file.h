#pragma once

// A recording on disk. See docs/recording-format.md.

#include <absl/status/status.h>

#include <filesystem>
#include <string_view>

#include "proto/recording.pb.h"

namespace realmkeep {

// `recording` is serialized. The file appears whole or not at all, in place of any that was there,
// and only its owner can read it.
absl::Status WriteRecording(const std::filesystem::path& file, std::string_view recording);

absl::Status ReadRecording(const std::filesystem::path& file, proto::Recording& recording);

}  // namespace realmkeep

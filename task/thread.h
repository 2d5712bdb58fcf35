#pragma once

#include <absl/status/statusor.h>

#include <functional>
#include <string_view>
#include <thread>

namespace realmkeep {

// Starts a thread whose name is as much of `name` as Linux allows.
absl::StatusOr<std::thread> StartThread(std::string_view name, std::function<void()> body);

// Lowers the calling thread's priority, so that where cores are short it falls behind and the
// dungeons do not.
void YieldToPlay();

}  // namespace realmkeep

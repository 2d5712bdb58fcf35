#pragma once

#include <absl/status/statusor.h>

#include <functional>
#include <string>

#include "proto/admin.pb.h"

namespace realmkeep::console {

// A running dungeon, or a replayed one.
struct MapSource {
  std::function<absl::StatusOr<proto::admin::MapReply>(const proto::admin::MapRequest&)> look;
  // These two are called for each frame that is watched. The first says whether there will be more,
  // and the second gives what the last line begins with.
  std::function<bool()> advance = [] { return true; };
  std::function<std::string()> status = [] { return ""; };
};

struct MapOptions {
  bool watch = false;
  bool json = false;
  // Even in a pipe.
  bool color = false;
};

// Draws to standard output: a screenful for a terminal, and else all that `request` asks for.
absl::Status ShowMap(const MapSource& source, proto::admin::MapRequest request,
                     const MapOptions& options);

}  // namespace realmkeep::console

#pragma once

#include <absl/status/statusor.h>

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "realm/daemon/open_world.h"
#include "realm/world/world.h"

namespace realmkeep {

struct NodeOptions {
  // Empty for the host's.
  std::string name;
  std::optional<Settings::Threading> threading;
  // As in ClusterSetup. It is also called if the node's life ends while it is joining.
  std::function<void(const absl::Status& why)> on_end;
};

absl::Status CheckNodeName(std::string_view name);

// As OpenWorld, for a node of a cluster. `own` is the directory's ReadSettingsAlone. It waits for
// as long as the database cannot let it in, and is cancelled by a request to stop. The node serves
// once Cluster::WhenServing says so, and needs its lobby before that.
absl::StatusOr<OpenedWorld> JoinCluster(const std::filesystem::path& directory,
                                        const PropertyRegistry& properties, const World& own,
                                        const NodeOptions& options);

}  // namespace realmkeep

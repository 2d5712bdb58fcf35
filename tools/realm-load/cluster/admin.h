#pragma once

#include <absl/status/statusor.h>

#include <filesystem>
#include <string>
#include <utility>

#include "proto/admin.pb.h"
#include "proto/link_admin.pb.h"

namespace realmkeep::load {

// The admin API of whichever daemon runs a world directory at the time. Each call waits.
class AdminLine {
 public:
  explicit AdminLine(std::filesystem::path world) : world_(std::move(world)) {}

  absl::StatusOr<proto::admin::ListReply> List() const;
  absl::StatusOr<proto::admin::NodesReply> Nodes() const;
  absl::StatusOr<proto::admin::LinksReply> Links() const;
  absl::Status Migrate(const std::string& dungeon, const std::string& node) const;
  absl::Status Save() const;

  // Succeeds once the dungeon itself has answered.
  absl::Status Touch(const std::string& dungeon) const;

  // Returns its id, once it is durable.
  absl::StatusOr<std::string> Spawn(const std::string& prototype, const std::string& dungeon) const;

 private:
  std::filesystem::path world_;
};

}  // namespace realmkeep::load

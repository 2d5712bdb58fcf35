#pragma once

#include <absl/status/statusor.h>

#include <cstdint>
#include <string_view>

#include "realm/cluster/postgres/connection.h"

namespace realmkeep::postgres {

// Some tables and functions in the schema `realmkeep`, which have a version of their own.
struct Schema {
  // False if they have not been made. It is refused if their version is another.
  absl::StatusOr<bool> IsInstalled(Connection& connection) const;

  // Makes them unless they are there, however many try at once. It is refused likewise.
  absl::Status Install(Connection& connection) const;

  // A plain word.
  std::string_view name;
  uint64_t version = 1;
  std::string_view script;
};

}  // namespace realmkeep::postgres

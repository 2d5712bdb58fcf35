#pragma once

#include <absl/status/statusor.h>

#include <cstddef>
#include <memory>
#include <string_view>

#include "base/limits.h"
#include "realm/cluster/database.h"
#include "realm/cluster/postgres/address.h"

namespace realmkeep::cluster {

// A cluster's database on PostgreSQL. docs/saved-format.md describes its tables.
//
// This only checks the address; each call connects if it must. Beside the failures that Database
// names, any call is refused for a wrong password, a missing database or permission, or tables of a
// newer release.
absl::StatusOr<std::shared_ptr<Database>> OpenPostgres(std::string_view address,
                                                       size_t piece_bytes = limits::kMaxPieceBytes);

}  // namespace realmkeep::cluster

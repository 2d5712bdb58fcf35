#pragma once

// The two calls that write blobs, on any connection.

#include <absl/status/statusor.h>

#include <cstddef>
#include <cstdint>

#include "realm/cluster/database.h"
#include "realm/cluster/postgres/connection.h"

namespace realmkeep::postgres {

struct Writer {
  // Each is one statement, unless it has more than `piece_bytes` to write. Then it is a
  // transaction.
  absl::StatusOr<uint64_t> Append(uint64_t number, const Store::Batch& batch) const;
  absl::Status Compact(const Store::Compaction& compaction) const;

  Connection& connection;
  cluster::Database::Identity self;
  size_t piece_bytes = 0;
  // What a write's deadline is multiplied by.
  int slack = 1;
  // Whether the caller has begun a transaction, and will end it.
  bool is_in_transaction = false;
};

}  // namespace realmkeep::postgres

#pragma once

#include <absl/status/statusor.h>

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "realm/cluster/database.h"
#include "realm/cluster/postgres/connection.h"

namespace realmkeep::postgres {

// A cut that also shows what no node asks for. Any thread may use it.
class WholeCut : public cluster::Database::Cut {
 public:
  // The directory, sorted.
  virtual absl::StatusOr<std::vector<DirectoryRow>> AllRows() const = 0;
};

// A read-only transaction, which keeps the connection until the cut ends. Without a node, a
// database that has no tables yet reads as empty.
absl::StatusOr<std::unique_ptr<WholeCut>> OpenCut(Pool::Loan connection,
                                                  std::optional<cluster::Database::Identity> self);

// `size` and `data` are columns. The checksum follows the size.
inline Blob BlobIn(const Row& row, DungeonId stream, int size, int data) {
  return {stream, row.Integer(size), row.Integer(size + 1), std::string(row.Bytes(data))};
}

}  // namespace realmkeep::postgres

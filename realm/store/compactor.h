#pragma once

#include <absl/status/statusor.h>

#include <memory>
#include <mutex>
#include <optional>

#include "realm/store/store.h"
#include "task/executor.h"

namespace realmkeep {

// Folds the journal into new snapshots. It works from one cut of the store, on a strand of its own,
// so it needs no dungeon's help and does not hold up the writer, who alone applies the result.
class Compactor {
 public:
  // `writer` is woken when a result is ready.
  static absl::StatusOr<std::shared_ptr<Compactor>> Start(std::shared_ptr<Store> store, int threads,
                                                          std::shared_ptr<Strand> strand,
                                                          std::shared_ptr<Strand> writer);

  // For the writer: one request at a time, each followed by one result.
  void Request();
  std::optional<absl::StatusOr<Store::Compaction>> TakeResult();

 private:
  class Folder;

  std::shared_ptr<Strand> strand_;
  std::mutex mutex_;
  bool requested_ = false;
  std::optional<absl::StatusOr<Store::Compaction>> result_;
};

}  // namespace realmkeep

#pragma once

#include <absl/status/statusor.h>

#include <atomic>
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
  static absl::StatusOr<std::shared_ptr<Compactor>> Start(std::shared_ptr<Store> store,
                                                          std::shared_ptr<Clock> clock, int threads,
                                                          std::shared_ptr<Strand> strand,
                                                          std::shared_ptr<Strand> writer);

  // For the writer: one request at a time, each followed by one result.
  void Request();
  std::optional<absl::StatusOr<Store::Compaction>> TakeResult();

  // It rests for most of the time, so that play seldom has to wait for a core, unless it is
  // hurried.
  void SetHurried(bool hurried) { hurried_ = hurried; }

 private:
  class Folder;

  std::shared_ptr<Strand> strand_;
  std::atomic<bool> hurried_ = false;
  std::mutex mutex_;
  bool requested_ = false;
  std::optional<absl::StatusOr<Store::Compaction>> result_;
};

}  // namespace realmkeep

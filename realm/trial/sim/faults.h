#pragma once

// The ways in which a simulated machine misbehaves.

#include <functional>
#include <map>
#include <memory>
#include <string>

#include "realm/store/memory_store.h"
#include "task/executor.h"

namespace realmkeep::trial {

// A store whose writes can be made to fail, and that reports each one that succeeds.
class FaultyStore final : public MemoryStore {
 public:
  absl::Status Append(const Batch& batch) override;
  absl::Status Compact(const Compaction& compaction) override;

  // That many of the next writes fail.
  int failures_ahead = 0;
  absl::Status failure = absl::UnavailableError("the simulated disk is full");
  std::function<void()> after_write = [] {};

  uint64_t failed_writes = 0;
  uint64_t compactions = 0;

 private:
  absl::Status Attempt(const std::function<absl::Status()>& write);
};

// Keeps actors from their turns for a while, as a slow disk does to the journal's writer and a
// busy core to a dungeon. It must outlive the executors that it wraps.
class Stalls {
 public:
  std::shared_ptr<Executor> Wrap(std::shared_ptr<Executor> executor, const Clock& clock);

  // `strand` is the name that it was made with.
  void Stall(const std::string& strand, Time until) { until_[strand] = until; }
  void Clear() { until_.clear(); }

 private:
  std::map<std::string, Time> until_;
};

}  // namespace realmkeep::trial

#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "base/random.h"
#include "realm/cluster/memory_database.h"
#include "realm/cluster/network.h"
#include "task/simulated_executor.h"

namespace realmkeep::trial {

// What a simulated cluster's nodes run on: their threads, the network, and their ways to the
// database.

// The threads of one process, on an executor that other processes share.
class Process final : public Executor {
 public:
  Process(std::shared_ptr<Executor> shared, const Clock& clock)
      : shared_(std::move(shared)), clock_(clock) {}

  std::shared_ptr<Strand> MakeStrand(std::string name) override;
  void Halt() override;

  // Keeps all its actors from their turns, or those of one name.
  void Freeze(Time until);
  void Stall(const std::string& strand, Time until) { (*stalls_)[strand] = until; }
  bool is_frozen() const;

 private:
  class Thread;

  const std::shared_ptr<Executor> shared_;
  const Clock& clock_;
  // Under "" for all.
  const std::shared_ptr<std::map<std::string, Time>> stalls_ =
      std::make_shared<std::map<std::string, Time>>();
  std::vector<std::shared_ptr<Thread>> threads_;
  bool has_halted_ = false;
};

// How often things go wrong, in hundredths.
struct Odds {
  uint64_t loss = 0;
  uint64_t repeat = 0;
  uint64_t delay = 0;
  uint64_t database_failure = 0;
};

// The wires between the nodes, and from each to the database.
class Wires {
 public:
  // One end, which lasts for one life of one node.
  class Socket;
  class Line;

  // It must outlive the executor's actors.
  Wires(SimulatedExecutor& executor, const Clock& clock, cluster::MemoryDatabase& database,
        uint64_t seed);

  // `machine` is for the cuts below.
  std::shared_ptr<cluster::Network> MakeNetwork(int machine);
  std::shared_ptr<cluster::Database> MakeDatabase(int machine);

  // One way. The database is kDatabase.
  static constexpr int kDatabase = -1;
  void Cut(int from, int to, Time until) { cuts_[{from, to}] = until; }
  void Mend();

  Odds odds;
  // Called whenever a batch or a compaction has taken effect.
  std::function<void()> after_write = [] {};

  uint64_t lost_frames = 0;
  uint64_t unknown_commits = 0;
  uint64_t fenced_batches = 0;
  uint64_t compactions = 0;

 private:
  class Carrier;

  bool IsCut(int from, int to) const;
  bool Happens(uint64_t hundredths) { return random_.Below(100) < hundredths; }
  // After a moment, or now and then after a long while.
  void Later(bool is_late, std::function<void()> work);

  const Clock& clock_;
  cluster::MemoryDatabase& database_;
  Random random_;
  const std::shared_ptr<Strand> carrier_;
  std::multimap<Time, std::function<void()>> under_way_;
  std::map<std::pair<int, int>, Time> cuts_;
  // The latest with each boot number, which two eras may share.
  std::map<uint32_t, std::weak_ptr<Socket>> sockets_;
};

}  // namespace realmkeep::trial

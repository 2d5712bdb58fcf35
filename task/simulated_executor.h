#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <vector>

#include "base/random.h"
#include "task/clock.h"
#include "task/executor.h"

namespace realmkeep {

// Runs every actor on the caller's thread, and only when told to. A seed chooses among those that
// are ready, and the clock moves only when none is, so a seed replays a run exactly.
class SimulatedExecutor final : public Executor {
 public:
  SimulatedExecutor(std::shared_ptr<VirtualClock> clock, uint64_t seed);
  ~SimulatedExecutor() override;

  std::shared_ptr<Strand> MakeStrand(std::string name) override;
  void Halt() override;

  // Runs one turn, moving the clock as far as `limit` to find one. False if there is none.
  bool Step(Time limit);

  // Runs all that is due within `duration`, and leaves the clock at its end.
  void RunFor(Duration duration);

  // Runs until `done`. False if that would take longer than `patience`.
  bool RunUntil(const std::function<bool()>& done, Duration patience);

 private:
  class SimulatedStrand;

  const std::shared_ptr<VirtualClock> clock_;
  Random random_;
  bool halted_ = false;
  std::vector<std::shared_ptr<SimulatedStrand>> strands_;
};

}  // namespace realmkeep

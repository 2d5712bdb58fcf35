#include "task/simulated_executor.h"

#include <algorithm>
#include <utility>

#include "base/status.h"

namespace realmkeep {

class SimulatedExecutor::SimulatedStrand final : public Strand {
 public:
  absl::Status Start(std::unique_ptr<Actor> actor) override {
    if (halted_) return Unavailable("the executor has halted");
    actor_ = std::move(actor);
    return absl::OkStatus();
  }

  void Wake() override { due_ = Time::min(); }

  Time due() const { return actor_ == nullptr ? kNever : due_; }

  // False once the actor has finished.
  bool RunTurn() {
    due_ = kNever;
    const Time due = actor_->RunTurn();
    due_ = std::min(due_, due);
    if (due == Actor::kFinished) actor_.reset();
    return actor_ != nullptr;
  }

  void Halt() {
    halted_ = true;
    actor_.reset();
  }

 private:
  std::unique_ptr<Actor> actor_;
  Time due_ = Time::min();
  bool halted_ = false;
};

SimulatedExecutor::SimulatedExecutor(std::shared_ptr<VirtualClock> clock, uint64_t seed)
    : clock_(std::move(clock)), random_(seed) {}

SimulatedExecutor::~SimulatedExecutor() { Halt(); }

std::shared_ptr<Strand> SimulatedExecutor::MakeStrand(std::string /*name*/) {
  auto strand = std::make_shared<SimulatedStrand>();
  if (halted_) strand->Halt();
  return strands_.emplace_back(std::move(strand));
}

void SimulatedExecutor::Halt() {
  halted_ = true;
  for (const auto& strand : std::exchange(strands_, {})) strand->Halt();
}

bool SimulatedExecutor::Step(Time limit) {
  Time earliest = kNever;
  for (const auto& strand : strands_) earliest = std::min(earliest, strand->due());
  if (earliest == kNever || earliest > limit) return false;
  clock_->AdvanceTo(earliest);

  std::shared_ptr<SimulatedStrand> chosen;
  uint64_t ready = 0;
  for (const auto& strand : strands_) {
    if (strand->due() <= clock_->Now() && random_.Below(++ready) == 0) chosen = strand;
  }
  if (!chosen->RunTurn()) std::erase(strands_, chosen);
  return true;
}

void SimulatedExecutor::RunFor(Duration duration) {
  const Time end = clock_->Now() + duration;
  while (Step(end)) {
  }
  clock_->AdvanceTo(end);
}

bool SimulatedExecutor::RunUntil(const std::function<bool()>& done, Duration patience) {
  const Time end = clock_->Now() + patience;
  while (!done()) {
    if (!Step(end)) return false;
  }
  return true;
}

}  // namespace realmkeep

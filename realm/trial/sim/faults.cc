#include "realm/trial/sim/faults.h"

#include "base/status.h"

namespace realmkeep::trial {
namespace {

// When an actor may run again; a time that is past if it may now.
using Gate = std::function<Time()>;

struct GatedActor final : Actor {
  Time RunTurn() override { return clock->Now() < gate() ? gate() : actor->RunTurn(); }

  const Clock* clock;
  Gate gate;
  std::unique_ptr<Actor> actor;
};

struct GatedStrand final : Strand {
  absl::Status Start(std::unique_ptr<Actor> actor) override {
    gated->actor = std::move(actor);
    return strand->Start(std::move(gated));
  }
  void Wake() override { strand->Wake(); }

  std::shared_ptr<Strand> strand;
  std::unique_ptr<GatedActor> gated = std::make_unique<GatedActor>();
};

struct GatedExecutor final : Executor {
  std::shared_ptr<Strand> MakeStrand(std::string name) override {
    auto made = std::make_shared<GatedStrand>();
    made->gated->clock = clock;
    made->gated->gate = [until = until, name] { return (*until)[name]; };
    made->strand = executor->MakeStrand(std::move(name));
    return made;
  }
  void Halt() override { executor->Halt(); }

  std::shared_ptr<Executor> executor;
  const Clock* clock;
  std::map<std::string, Time>* until;
};

}  // namespace

absl::Status FaultyStore::Append(const Batch& batch) {
  return Attempt([&] { return MemoryStore::Append(batch); });
}

absl::Status FaultyStore::Compact(const Compaction& compaction) {
  return Attempt([&] {
    ++compactions;
    return MemoryStore::Compact(compaction);
  });
}

absl::Status FaultyStore::Attempt(const std::function<absl::Status()>& write) {
  if (failures_ahead > 0) {
    --failures_ahead;
    ++failed_writes;
    return failure;
  }
  RK_RETURN_IF_ERROR(write());
  after_write();
  return absl::OkStatus();
}

std::shared_ptr<Executor> Stalls::Wrap(std::shared_ptr<Executor> executor, const Clock& clock) {
  auto gated = std::make_shared<GatedExecutor>();
  gated->executor = std::move(executor);
  gated->clock = &clock;
  gated->until = &until_;
  return gated;
}

}  // namespace realmkeep::trial

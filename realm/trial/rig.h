#pragma once

// Realms whose content is given in code, for load tests, simulations and tests.

#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "dungeon/properties/standard.h"
#include "realm/core.h"
#include "realm/store/saved_realm.h"
#include "task/simulated_executor.h"

namespace realmkeep::trial {

// What a world's files would say.
struct Content {
  // The patch that sets what `state` sets, on the property of that message.
  Patch With(const Message& state) const;

  void Define(std::string prototype, std::initializer_list<Patch> patches,
              std::vector<ObjectSpec> contents = {});
  void Place(const std::string& dungeon, ObjectSpec spec, Position at);

  const PropertyTypes& types;
  std::vector<PrototypeSpec> prototypes;
  std::map<std::string, DungeonPlan> plans;
  Logic logic;
};

// A handler that allows everything, and unlike a native one may share state with its trial.
template <class Event>
Handler On(int range, std::function<void(const PropertyRef&, const Event&)> handle) {
  return {EventIdOf<Event>(), range,
          [handle = std::move(handle)](const PropertyRef& self, const void* event) {
            handle(self, *static_cast<const Event*>(event));
            return Verdict::kAllow;
          }};
}

struct Game {
  PropertyRegistry properties = StandardProperties();
  std::function<void(Content&)> author;
};

// What a daemon would make of the game's files, after a catalog that may be null.
struct CompiledGame {
  std::shared_ptr<const Catalog> catalog;
  std::map<std::string, DungeonPlan> plans;
};
absl::StatusOr<CompiledGame> Compile(const Game& game, const proto::Catalog* before);

// It authors the game anew for each plan.
PlanReader PlanReaderOf(std::shared_ptr<const Game> game);

// Boots as the daemon does: a plan is built unless the store has known a dungeon of that name.
// Unless `setup` can read plans, the game is authored anew for each one that is needed later.
absl::StatusOr<std::unique_ptr<RealmCore>> Boot(RealmSetup setup, const Game& game);

// Real threads on `store`: one for each dungeon, or a pool of `workers`.
RealmSetup ThreadedSetup(std::shared_ptr<Store> store, int workers = 0);

// Waits, however long it takes, for a request to a realm on real threads.
absl::Status Finish(const std::function<void(Realm::Done)>& request);

// Likewise, for a save and then a compaction.
absl::Status SaveAndCompact(RealmCore& realm);

// A realm on the simulated executor. Nothing runs except within its calls.
class SimulatedRealm {
 public:
  // The clock, executors and threads of `setup` are not used. Wrapping the executor is optional.
  using Wrap = std::function<std::shared_ptr<Executor>(std::shared_ptr<Executor>)>;
  SimulatedRealm(Game game, RealmSetup setup, Wrap wrap = nullptr);

  // After the first, it is a boot that follows a crash.
  absl::Status Boot();
  void Crash();

  // Runs until the request is answered; a minute without an answer is a failure.
  absl::Status Await(const std::function<void(Realm::Done)>& request);
  absl::Status Save();

  // Runs until the Task has run.
  absl::Status In(std::string_view dungeon, std::function<void(Dungeon&)> task);

  RealmCore& operator*() const { return *realm_; }
  RealmCore* operator->() const { return realm_.get(); }
  SimulatedExecutor& executor() const { return *executor_; }
  VirtualClock& clock() const { return *clock_; }
  // An edit counts from the next boot, reload, rebuild or creation, as one to a file would.
  Game& game() { return *game_; }

 private:
  const std::shared_ptr<Game> game_;
  const RealmSetup setup_;
  const Wrap wrap_;
  const std::shared_ptr<VirtualClock> clock_ = std::make_shared<VirtualClock>();
  Random seeds_;
  std::shared_ptr<SimulatedExecutor> executor_;
  std::unique_ptr<RealmCore> realm_;
};

// A new folder under the system's temporary one, removed with the object.
class ScratchFolder {
 public:
  ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder();

  const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

}  // namespace realmkeep::trial

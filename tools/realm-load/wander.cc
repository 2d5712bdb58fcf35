#include <vector>

#include "dungeon/core.h"
#include "dungeon/property.h"
#include "dungeon/schema/value.h"
#include "dungeon/script/program.h"
#include "proto/trial.pb.h"
#include "realm/store/memory_store.h"
#include "realm/trial/rig.h"
#include "tools/realm-load/scenarios.h"

namespace realmkeep::load {
namespace {

// The checksum covers how often OnMoving is called, which is no state of the world.
thread_local uint64_t asked = 0;

// Walls and wanderers: asked about every move within a cell, they cancel one onto their own.
class Bollard : public Property<proto::trial::Bollard> {
 public:
  static void Subscribe(Subscriptions& on) { on.Hear<&OnMoving>(1); }

  static Verdict OnMoving(Self self, const Moving& move) {
    if (move.mover == self.object()) return Verdict::kAllow;
    ++asked;
    return self.object().position() == move.to.position() ? Verdict::kCancel : Verdict::kAllow;
  }
};

// Wanderers: they count the moves of others within four cells.
class Onlooker : public Property<proto::trial::Onlooker> {
 public:
  static void Subscribe(Subscriptions& on) { on.Hear<&OnMoved>(4); }

  static void OnMoved(Self self, const Moved& move) {
    if (move.mover == self.object()) return;
    State& state = self.Edit(State::kSeenFieldNumber);
    state.set_seen(state.seen() + 1);
  }
};

constexpr const char* kInLua = R"lua(
local Bollard = realm.property("Bollard")
Bollard.range = { on_moving = 1 }

function Bollard:on_moving(mover, from, to)
  local object = self.object
  return mover ~= object and to == object:place()
end

local Onlooker = realm.property("Onlooker", { seen = 0 })
Onlooker.range = { on_moved = 4 }

function Onlooker:on_moved(mover)
  if mover ~= self.object then self.seen = self.seen + 1 end
end
)lua";

// One dungeon's run. Only that dungeon's Tasks touch it until they are done.
class Walk {
 public:
  explicit Walk(const WanderOptions& options) : options_(options) {}

  void Populate(Dungeon& dungeon) {
    const int side = options_.side;
    std::vector<bool> taken(static_cast<size_t>(side) * side);
    const auto spawn = [&](const char* prototype) {
      int index = 0;
      do {
        index = static_cast<int>((random_.Next() >> 33) % taken.size());
      } while (taken[index]);
      taken[index] = true;
      return dungeon.Spawn(prototype, Position{index % side, index / side}).value();
    };
    for (int i = 0; i < side * side / 5; ++i) spawn("wall");
    for (int i = 0; i < options_.wanderers; ++i) wanderers_.push_back(spawn("wanderer"));
  }

  void Run(const DungeonCore& core) {
    constexpr Position kSteps[] = {{1, 0}, {-1, 0}, {0, 1}, {0, -1}};
    for (int round = 0; round < options_.rounds; ++round) {
      for (const GameObject wanderer : wanderers_) {
        asked = 0;
        const uint64_t calls_before = core.script_calls;
        if (!wanderer.Move(wanderer.position() + kSteps[random_.Next() >> 62])) continue;
        ++successes_;
        asked_in_successes_ += asked + core.script_calls - calls_before;
      }
    }
  }

  uint64_t SeenBy(GameObject wanderer) const {
    if (!options_.lua) return wanderer.Get<Onlooker>()->seen();
    const Message& state = wanderer.Get("Onlooker").state();
    return ReadField(state, *state.GetDescriptor()->field(0)).integer();
  }

  void Sum() {
    // A script keeps no count outside its fields. So the dungeon has counted all calls, from which
    // go those of on_moved, and the two in which a mover heard of itself.
    if (options_.lua) {
      for (const GameObject wanderer : wanderers_) asked_in_successes_ -= SeenBy(wanderer);
      asked_in_successes_ -= 2 * successes_;
    }
    checksum_ = successes_ + (asked_in_successes_ << 32);
    for (const GameObject wanderer : wanderers_) {
      const Position at = wanderer.position();
      for (const uint64_t value :
           {static_cast<uint64_t>(at.x), static_cast<uint64_t>(at.y), SeenBy(wanderer)}) {
        checksum_ = (checksum_ ^ value) * 1099511628211;
      }
    }
  }

  uint64_t checksum() const { return checksum_; }

 private:
  const WanderOptions& options_;
  Random random_{42};
  std::vector<GameObject> wanderers_;
  uint64_t successes_ = 0;
  uint64_t asked_in_successes_ = 0;
  uint64_t checksum_ = 0;
};

}  // namespace

absl::Status Wander(const WanderOptions& options, Report& report) {
  const int64_t cells = int64_t{options.side} * options.side;
  if (cells / 5 + options.wanderers > std::min<int64_t>(cells, limits::kMaxObjectsPerDungeon)) {
    return Invalid("the walls and {} wanderers fit neither {} cells nor the limit of {} objects",
                   options.wanderers, cells, limits::kMaxObjectsPerDungeon);
  }
  trial::Game game{.author = [&](trial::Content& content) {
    const Patch bollard = content.With(proto::trial::Bollard());
    content.Define("wall", {bollard});
    content.Define("wanderer", {bollard, content.With(proto::trial::Onlooker())});
    for (int i = 0; i < options.dungeons; ++i) {
      content.plans[std::to_string(i)].bounds = {0, 0, options.side - 1, options.side - 1};
    }
  }};
  if (options.lua) {
    const script::Source source{"scripts/wander.lua", kInLua};
    for (auto& property : script::Compile({&source, 1}, game.properties).properties)
      game.properties.Add(std::move(property));
  } else {
    game.properties.Add<Bollard>().Add<Onlooker>();
  }
  std::vector<Walk> walks(options.dungeons, Walk(options));
  RK_ASSIGN_OR_RETURN(const auto realm,
                      trial::Boot(trial::ThreadedSetup(std::make_shared<MemoryStore>()), game));

  // Runs a step in every dungeon, and returns once the commit that follows it has been stored.
  const auto everywhere = [&](const std::function<void(Walk&, Dungeon&)>& step) -> absl::Status {
    for (int i = 0; i < options.dungeons; ++i) {
      RK_RETURN_IF_ERROR(realm->Post(
          std::to_string(i), [step, &walk = walks[i]](Dungeon& dungeon) { step(walk, dungeon); }));
    }
    return trial::Finish([&](Realm::Done done) { realm->Save(std::move(done)); });
  };
  RK_RETURN_IF_ERROR(everywhere(&Walk::Populate));
  // Or the compaction that this brings on would run beside the rounds.
  RK_RETURN_IF_ERROR(trial::SaveAndCompact(*realm));
  const auto start = std::chrono::steady_clock::now();
  RK_RETURN_IF_ERROR(
      everywhere([](Walk& walk, Dungeon& dungeon) { walk.Run(DungeonCore::Of(dungeon)); }));
  const std::chrono::duration<double> took = std::chrono::steady_clock::now() - start;
  RK_RETURN_IF_ERROR(everywhere([](Walk& walk, Dungeon&) { walk.Sum(); }));

  for (const Walk& walk : walks) {
    if (walk.checksum() != walks[0].checksum()) return Damaged("the dungeons' checksums differ");
  }
  report.Add("moves_per_s",
             1.0 * options.dungeons * options.rounds * options.wanderers / took.count());
  report.Add("checksum", fmt::format("{:016x}", walks[0].checksum()));
  return absl::OkStatus();
}

}  // namespace realmkeep::load

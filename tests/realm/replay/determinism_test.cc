// The same state and the same inputs give the same result, whatever runs them.

#include <gmock/gmock.h>

#include <atomic>

#include "base/log.h"
#include "dungeon/save/state_hash.h"
#include "realm/store/memory_store.h"
#include "tests/realm/replay/fairground.h"

namespace realmkeep {
namespace {

// Real threads can read it, and it moves only when it is told to.
class StepClock final : public Clock {
 public:
  Time Now() const override { return now_; }
  Time UnixEpoch() const override { return {}; }
  void Advance(Duration by) { now_ = Now() + by; }

 private:
  std::atomic<Time> now_ = Time();
};

enum class Runner : uint8_t { kSimulated, kDedicated, kPooled };
enum class Upset : uint8_t { kNone, kRestarts, kReloads };

class Matinee {
 public:
  Matinee(Runner runner, uint64_t seed) : runner_(runner), seed_(seed) {
    if (runner == Runner::kSimulated)
      simulated_.emplace(MakeFairground(false), RealmSetup{.store = store_, .seed = seed});
    Boot();
  }

  // The hash of "a" after each step.
  std::vector<uint64_t> Play(Upset upset) {
    std::vector<uint64_t> hashes;
    for (int step = 0; step < 60; ++step) {
      Advance(Milliseconds(25));
      Settle();
      // A reload ends probation, which a restart must not.
      const bool hogs = step > 40;
      Post(SeatInput());
      Post(step == 45 ? CommandInput("hog", "1000")
           : hogs     ? CommandInput("hog", "1")
                      : CommandInput(step % 2 == 0 ? "poke" : "e"));
      hashes.push_back(Settle());
      if (upset == Upset::kRestarts && step % 7 == 6) {
        Await([&](Realm::Done done) { realm().Shutdown(std::move(done)); });
        Boot();
      }
      if (upset == Upset::kReloads && step % 7 == 6 && !hogs)
        Await([&](Realm::Done done) {
          realm().Reload(std::make_shared<ReloadReport>(), std::move(done));
        });
    }
    return hashes;
  }

 private:
  RealmCore& realm() { return simulated_ ? **simulated_ : *threaded_; }

  void Boot() {
    if (simulated_) {
      EXPECT_EQ(simulated_->Boot(), absl::OkStatus());
      return;
    }
    threaded_.reset();
    const RealmSetup setup{.clock = clock_,
                           .store = store_,
                           .dungeons = runner_ == Runner::kPooled ? MakePooledExecutor(clock_, 2)
                                                                  : MakeDedicatedExecutor(clock_),
                           .services = MakeDedicatedExecutor(clock_),
                           .seed = seed_};
    threaded_ = *trial::Boot(setup, MakeFairground(false));
  }

  void Advance(Duration by) {
    simulated_ ? simulated_->clock().AdvanceTo(simulated_->clock().Now() + by)
               : clock_->Advance(by);
  }

  void Await(const std::function<void(Realm::Done)>& request) {
    EXPECT_EQ(simulated_ ? simulated_->Await(request) : trial::Finish(request), absl::OkStatus());
  }

  void Post(proto::Input input) {
    EXPECT_TRUE(
        realm().state.Post(realm().state.directory->Find("a"), Share(std::move(input))).ok());
  }

  // Timers and letters take turns with Tasks, so none is left once two Tasks have run in a row.
  uint64_t Settle() {
    uint64_t hash = 0, last = 0;
    for (bool is_quiet = false; !is_quiet;) {
      Await([&](const Realm::Done& done) {
        const auto look = [&, done](Dungeon& here) {
          const DungeonCore& core = DungeonCore::Of(here);
          is_quiet = std::exchange(last, core.activations) + 1 == core.activations &&
                     core.now == realm().node.clock->Now() && core.timers.next_due() > core.now;
          hash = StateHash(core, core.border.realm_time()).value();
          done(absl::OkStatus());
        };
        EXPECT_TRUE(realm().Post("a", look).ok());
      });
    }
    return hash;
  }

  const Runner runner_;
  const uint64_t seed_;
  const std::shared_ptr<Store> store_ = std::make_shared<MemoryStore>();
  const std::shared_ptr<StepClock> clock_ = std::make_shared<StepClock>();
  std::optional<trial::SimulatedRealm> simulated_;
  std::unique_ptr<RealmCore> threaded_;
};

class DeterminismTest : public testing::Test {
  void SetUp() override {
    RedirectLog([](Severity, std::string_view) {});
  }
  void TearDown() override {
    FlushLog();
    RedirectLog(nullptr);
  }
};

TEST_F(DeterminismTest, EveryExecutorGivesTheSameHashesAcrossRestartsAndReloads) {
  const std::vector<uint64_t> unbroken = Matinee(Runner::kSimulated, 1).Play(Upset::kNone);
  EXPECT_NE(Matinee(Runner::kSimulated, 2).Play(Upset::kNone).back(), unbroken.back());
  for (const Runner runner : {Runner::kSimulated, Runner::kDedicated, Runner::kPooled}) {
    for (const Upset upset : {Upset::kNone, Upset::kRestarts, Upset::kReloads}) {
      EXPECT_EQ(Matinee(runner, 1).Play(upset), unbroken)
          << "runner " << static_cast<int>(runner) << ", upset " << static_cast<int>(upset);
    }
  }
}

}  // namespace
}  // namespace realmkeep

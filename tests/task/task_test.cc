#include <gmock/gmock.h>
#include <malloc.h>
#include <pthread.h>

#include <atomic>
#include <thread>

#include "base/status.h"
#include "task/alarms.h"
#include "task/lockfree_queue.h"
#include "task/mailbox.h"
#include "task/parallel.h"
#include "task/simulated_executor.h"
#include "task/turn_clock.h"

namespace realmkeep {
namespace {

using namespace std::chrono_literals;
using Posted = Mailbox::Posted;

class Scripted final : public Actor {
 public:
  explicit Scripted(std::function<Time()> turn = nullptr) : turn_(std::move(turn)) {}
  Time RunTurn() override { return turn_(); }

 private:
  std::function<Time()> turn_;
};

std::unique_ptr<Task> Idle() {
  return MakeTask<Actor>([](Actor&) {});
}

TEST(Mailbox, RefusesPastItsBoundUntilRoomIsMade) {
  Mailbox mailbox(1);
  EXPECT_EQ(mailbox.Post(Idle()), Posted::kAccepted);
  EXPECT_EQ(mailbox.Post(Idle()), Posted::kFull);
  EXPECT_NE(mailbox.Take(), nullptr);
  EXPECT_EQ(mailbox.Post(Idle()), Posted::kAccepted);
}

TEST(Mailbox, AcceptsReservedTasksWhenFullAndClosed) {
  Mailbox mailbox(0);
  mailbox.Close();
  EXPECT_EQ(mailbox.Post(Idle()), Posted::kClosed);
  mailbox.PostReserved(Idle());
  EXPECT_EQ(mailbox.size(), 1);
  EXPECT_NE(mailbox.Take(), nullptr);
}

TEST(LockfreeQueue, LeavesNoSliversInTheHeapAsItGrows) {
  if (mallinfo2().arena == 0) GTEST_SKIP() << "a sanitizer has replaced malloc";
  const auto holes = [] { return mallinfo2().ordblks + mallinfo2().smblks; };
  const size_t before = holes();
  LockfreeQueue<int> queue(0);
  for (int i = 0; i < 10'000; ++i) queue.push(i);
  EXPECT_LT(holes(), before + 100);
}

TEST(Mailbox, HandsOverAllThatItAcceptedInEachSendersOrder) {
  constexpr size_t kCapacity = 64;
  Mailbox mailbox(kCapacity);
  std::vector<int> accepted(3), taken(3);
  std::vector<std::jthread> senders;
  for (int id = 0; id < 3; ++id) {
    senders.emplace_back([&, id] {
      for (Posted posted{}; posted != Posted::kClosed;) {
        posted = mailbox.Post(MakeTask<Actor>(
            [&taken, id, number = accepted[id]](Actor&) { EXPECT_EQ(taken[id]++, number); }));
        if (posted == Posted::kAccepted) ++accepted[id];
        if (posted == Posted::kFull) std::this_thread::yield();
      }
    });
  }
  Scripted receiver;
  for (int count = 0; count < 5000 || mailbox.size() > 0;) {
    EXPECT_LE(mailbox.size(), kCapacity);
    if (const auto task = mailbox.Take()) {
      task->Run(receiver);
      if (++count == 5000) mailbox.Close();
    } else {
      std::this_thread::yield();
    }
  }
  senders.clear();
  EXPECT_EQ(taken, accepted);
}

class ExecutorTest : public testing::Test {
 protected:
  ~ExecutorTest() override { executor_->Halt(); }

  void Use(std::string_view kind, int workers = 2) {
    if (kind == "simulated") {
      auto clock = std::make_shared<VirtualClock>();
      clock_ = clock;
      executor_ = simulated_ = std::make_shared<SimulatedExecutor>(clock, 1);
    } else {
      executor_ =
          kind == "pooled" ? MakePooledExecutor(clock_, workers) : MakeDedicatedExecutor(clock_);
    }
  }

  std::shared_ptr<Strand> Start(std::function<Time()> turn, std::string name = "actor") {
    std::shared_ptr<Strand> strand = executor_->MakeStrand(std::move(name));
    EXPECT_TRUE(strand->Start(std::make_unique<Scripted>(std::move(turn))).ok());
    return strand;
  }

  // On real threads, a condition that never comes ends in the test's timeout.
  void Await(const std::function<bool()>& done) {
    if (simulated_ != nullptr) {
      ASSERT_TRUE(simulated_->RunUntil(done, 1h));
    }
    while (!done()) std::this_thread::yield();
  }

  // Returns once another actor has had a turn that was due in `delay`.
  void AwaitDeadline(Duration delay) {
    const auto reached = std::make_shared<std::atomic<bool>>();
    Start([this, reached, due = clock_->Now() + delay] {
      if (clock_->Now() < due) return due;
      *reached = true;
      return Actor::kFinished;
    });
    Await([&] { return reached->load(); });
  }

  // Counts its turns and then sleeps for `rest`.
  std::shared_ptr<Strand> StartCounter(std::optional<Duration> rest = {}) {
    return Start([this, rest] {
      ++turns_;
      return rest ? clock_->Now() + *rest : kNever;
    });
  }

  std::string ThreadNameOf(std::string strand_name) {
    char name[16] = {};
    std::atomic<bool> started = false, read = false;
    const auto strand = Start(
        [&] {
          if (!started) return kNever;
          pthread_getname_np(pthread_self(), name, sizeof name);
          read = true;
          return Actor::kFinished;
        },
        std::move(strand_name));
    started = true;
    strand->Wake();
    Await([&] { return read.load(); });
    return name;
  }

  std::shared_ptr<Clock> clock_ = MakeSystemClock();
  std::shared_ptr<SimulatedExecutor> simulated_;
  std::shared_ptr<Executor> executor_;
  std::atomic<int> turns_ = 0;
};

class EveryExecutor : public ExecutorTest, public testing::WithParamInterface<std::string> {
 protected:
  EveryExecutor() { Use(GetParam()); }
};

INSTANTIATE_TEST_SUITE_P(, EveryExecutor, testing::Values("dedicated", "pooled", "simulated"),
                         [](const auto& kind) { return kind.param; });

TEST_P(EveryExecutor, LosesNoWakeUpAndNeverRunsTwoTurnsAtOnce) {
  // Two actors pass a ball, each waking the other and itself in mid-turn.
  constexpr int kPasses = 5000;
  std::atomic<int> ball = 0, inside[2] = {};
  const std::shared_ptr<Strand> strands[] = {executor_->MakeStrand("a"),
                                             executor_->MakeStrand("b")};
  for (const int side : {0, 1}) {
    const auto turn = [&, side] {
      EXPECT_EQ(++inside[side], 1);
      if (const int passes = ball; passes < kPasses && passes % 2 == side) {
        ++ball;
        strands[1 - side]->Wake();
        if (passes % 3 == 0) strands[side]->Wake();
      }
      --inside[side];
      return kNever;
    };
    EXPECT_TRUE(strands[side]->Start(std::make_unique<Scripted>(turn)).ok());
  }
  Await([&] { return ball == kPasses; });
  executor_->Halt();
}

TEST_P(EveryExecutor, GivesAnIdleActorNoTurnWhileOthersMeetDeadlines) {
  StartCounter();
  StartCounter(24h);
  Await([&] { return turns_ >= 2; });
  for (int i = 0; i < 3; ++i) AwaitDeadline(2ms);
  EXPECT_EQ(turns_, 2);
}

TEST_P(EveryExecutor, WakesAnActorBeforeItsDeadline) {
  const auto strand = StartCounter(24h);
  Await([&] { return turns_ == 1; });
  strand->Wake();
  Await([&] { return turns_ >= 2; });
  EXPECT_EQ(turns_, 2);
}

TEST_P(EveryExecutor, DestroysAnActorThatFinishes) {
  const auto token = std::make_shared<int>();
  const auto strand = Start([this, token] { return ++turns_ < 3 ? Time() : Actor::kFinished; });
  Await([&] { return token.use_count() == 1; });
  strand->Wake();
  AwaitDeadline(1ms);
  EXPECT_EQ(turns_, 3);
}

TEST_P(EveryExecutor, HaltDestroysActorsAndStartsNoMore) {
  const auto token = std::make_shared<int>();
  const auto busy = Start([token] { return Time(); });
  Start([token] { return kNever; });
  const auto early = executor_->MakeStrand("early");
  executor_->Halt();
  EXPECT_EQ(token.use_count(), 1);
  busy->Wake();
  EXPECT_FALSE(early->Start(std::make_unique<Scripted>()).ok());
  EXPECT_FALSE(executor_->MakeStrand("late")->Start(std::make_unique<Scripted>()).ok());
}

TEST_F(ExecutorTest, DedicatedThreadNamesAreCutBetweenCharacters) {
  Use("dedicated");
  EXPECT_EQ(ThreadNameOf("d:town"), "d:town");
  EXPECT_EQ(ThreadNameOf("d:caves/deep/aé"), "d:caves/deep/a");
}

TEST_F(ExecutorTest, ABusyActorStarvesNobodyInThePool) {
  Use("pooled", 1);
  Start([] { return Time(); });
  AwaitDeadline(1ms);
  EXPECT_EQ(ThreadNameOf("d:town"), "pool:0");
}

struct Sleeper {
  bool IsSetFor(Time due) const { return due == set_for; }
  void Ring(Time due) { on_ring(due); }

  Time set_for;
  std::function<void(Time)> on_ring;
};

TEST(Alarms, ThoseThatNoLongerCountAreSweptOut) {
  std::vector<Time> rings;
  const auto sleeper = std::make_shared<Sleeper>(Time(), [&](Time due) { rings.push_back(due); });
  Alarms<Sleeper> alarms;
  for (Duration due = 1000s; due >= 5s; due -= 1s) {
    alarms.Set(sleeper->set_for = Time(due), sleeper);
    alarms.Ring(Time(4s));
    EXPECT_LE(alarms.size(), 2);
  }
  EXPECT_EQ(alarms.earliest(), Time(5s));
  alarms.Ring(Time(5s));
  EXPECT_THAT(rings, testing::ElementsAre(Time(5s)));
}

TEST(Alarms, OtherWorkersKeepADeadlineWhileOneIsRinging) {
  Alarms<Sleeper> alarms;
  const auto late = std::make_shared<Sleeper>(Time(9s));
  Time seen = kNever;
  const auto early = std::make_shared<Sleeper>(Time(1s), [&](Time) {
    seen = alarms.earliest();
    alarms.Set(Time(9s), late);
  });
  alarms.Set(Time(1s), early);
  EXPECT_TRUE(alarms.Ring(Time(2s)));
  EXPECT_EQ(seen, Time(1s));
  EXPECT_EQ(alarms.earliest(), Time(9s));
}

TEST(TurnClock, OnlySmallTasksShareAReading) {
  VirtualClock clock;
  TurnClock turn(clock);
  const auto run_tasks = [&](Duration each) {
    Duration staleness{};
    for (int i = 0; i < 100; ++i) {
      clock.AdvanceTo(clock.Now() + each);
      staleness = std::max(staleness, clock.Now() - turn.Tick());
    }
    return staleness;
  };
  EXPECT_EQ(run_tasks(1ms), 0us);
  EXPECT_EQ(run_tasks(1us), 15us);
  EXPECT_LE(run_tasks(1ms), 15ms);
  EXPECT_EQ(run_tasks(1ms), 0us);
}

TEST(SimulatedExecutor, ASeedReplaysARun) {
  const auto run = [](uint64_t seed) {
    const auto clock = std::make_shared<VirtualClock>();
    SimulatedExecutor executor(clock, seed);
    std::string order;
    for (const char name : {'a', 'b', 'c'}) {
      const auto turn = [&, name] {
        order += name;
        return clock->Now() + 1s;
      };
      EXPECT_TRUE(executor.MakeStrand("")->Start(std::make_unique<Scripted>(turn)).ok());
    }
    executor.RunFor(9s);
    return order;
  };
  EXPECT_EQ(run(1).size(), 30);
  EXPECT_EQ(run(1), run(1));
  EXPECT_NE(run(1), run(2));
}

TEST(ParallelFor, ReturnsTheFailureWithTheLowestIndex) {
  const auto work = [](size_t i) { return i % 40 == 39 ? Invalid("{}", i) : absl::OkStatus(); };
  for (const int threads : {1, 2}) EXPECT_EQ(MessageOf(ParallelFor(100, threads, work)), "39");
}

}  // namespace
}  // namespace realmkeep

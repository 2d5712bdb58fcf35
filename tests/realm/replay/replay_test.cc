#include "realm/replay/replay.h"

#include <gmock/gmock.h>

#include "base/log.h"
#include "realm/admin/dungeon_verbs.h"
#include "realm/store/memory_store.h"
#include "tests/realm/replay/fairground.h"

namespace realmkeep::replay {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

struct Played : Observer {
  void OnOutput(const Step& /*step*/, const Output& output) override {
    if (output.kind == Output::kFailure) failures.push_back(output.text);
  }
  void OnUnrecordable(const Step& step, bool has_effects) override {
    unrecordable.push_back(fmt::format("{}: {}", step.what, has_effects));
  }

  std::vector<std::string> failures;
  std::vector<std::string> unrecordable;
  // 0 if all match.
  int first_difference = 0;
};

class ReplayTest : public testing::Test {
 protected:
  using Tape = std::shared_ptr<proto::Recording>;

  void SetUp() override {
    RedirectLog([](Severity, std::string_view) {});
  }
  void TearDown() override {
    FlushLog();
    RedirectLog(nullptr);
  }

  void Boot(uint64_t seed, std::optional<FlightSettings> flight = {}) {
    const auto note = [this](const Dungeon& dungeon, const Output& output) {
      if (output.kind == Output::kFailure)
        failures_[std::string(dungeon.name())].push_back(output.text);
    };
    realm_.emplace(MakeFairground(/*roaming=*/true),
                   RealmSetup{.store = std::make_shared<MemoryStore>(),
                              .seed = seed,
                              .flight = flight,
                              .on_output = note,
                              .admin_verbs = ApplyAdminVerb});
    ASSERT_TRUE(realm_->Boot().ok());
    catalog_ = (*realm_)->state.catalog();
    failures_.clear();
  }

  void Post(const std::string& dungeon, proto::Input input, Reply reply = {}) {
    const RealmState& state = (*realm_)->state;
    ASSERT_TRUE(
        state.Post(state.directory->Find(dungeon), Share(std::move(input)), std::move(reply)).ok());
  }

  // It is filled in when its time is over. With no time, it is the flight recorder's.
  Tape Record(const std::string& dungeon, std::optional<Milliseconds> span) {
    proto::Input input;
    span ? input.mutable_record()->set_ms(span->count()) : input.mutable_record()->set_last(true);
    const Tape tape = std::make_shared<proto::Recording>();
    Post(dungeon, input, {.on_applied = [tape](const Reply::Result& result) {
           ASSERT_TRUE(result.ok() && tape->ParseFromString(result->recorded().recording()));
         }});
    RunFor(Milliseconds(1));
    return tape;
  }

  void Command(const std::string& verb, const std::string& text = "") {
    Post("a", SeatInput());
    Post("a", CommandInput(verb, text));
  }

  void RunFor(Duration span) { realm_->executor().RunFor(span); }

  Played Play(const proto::Recording& recording, int restart_every = 0) {
    Played played;
    const auto replay =
        Replay::Open(recording,
                     {.catalogs = {static_cast<size_t>(recording.editions_size()), catalog_},
                      .admin_verbs = ApplyAdminVerb},
                     played);
    EXPECT_EQ(replay.status(), absl::OkStatus());
    while (replay.ok() && !(*replay)->is_over()) {
      EXPECT_EQ((*replay)->PlayNext(), absl::OkStatus());
      if (restart_every > 0 && (*replay)->played() % restart_every == 0) {
        EXPECT_TRUE((*replay)->Restart().ok());
      }
    }
    if (replay.ok() && (*replay)->difference())
      played.first_difference =
          (*replay)->difference()->step.number > 0 ? (*replay)->difference()->step.number : -1;
    return played;
  }

  std::optional<trial::SimulatedRealm> realm_;
  std::shared_ptr<const Catalog> catalog_;
  std::map<std::string, std::vector<std::string>> failures_;
};

TEST_F(ReplayTest, EverySeedReplaysWithItsFailuresEvenIfTheReplayRestarts) {
  std::set<proto::Trigger::KindCase> triggers;
  std::set<proto::Answer::Question> questions;
  for (uint64_t seed = 1; seed <= 6; ++seed) {
    Boot(seed);
    const Tape a = Record("a", Milliseconds(3000));
    const size_t earlier_failures = failures_["a"].size();
    Tape b;
    for (int step = 0; step < 29; ++step) {
      Command(step % 3 == 0 ? "poke" : step % 2 == 0 ? "e" : "w");
      if (step == 5) b = Record("b", Milliseconds(2000));
      if (step == 9)
        (*realm_)->state.directory->PutAccount({.name = "Ann", .character = kFairgoer});
      if (step == 12) (*realm_)->Reload(std::make_shared<ReloadReport>(), [](const auto&) {});
      if (step == 20) (*realm_)->Stop("b", nullptr);
      RunFor(Milliseconds(100));
    }
    RunFor(Milliseconds(98));
    const std::vector failures(failures_["a"].begin() + earlier_failures, failures_["a"].end());
    RunFor(Milliseconds(100));
    for (const Tape& tape : {a, b}) {
      for (const int restart_every : {0, 5})
        EXPECT_EQ(Play(*tape, restart_every).first_difference, 0) << seed;
      for (const proto::Activation& activation : tape->activations()) {
        triggers.insert(activation.trigger().kind_case());
        for (const proto::Answer& answer : activation.answers())
          questions.insert(answer.question());
      }
    }
    EXPECT_THAT(Play(*a).failures, testing::IsSupersetOf(failures));
  }
  using proto::Answer, proto::Trigger;
  EXPECT_THAT(triggers,
              testing::IsSupersetOf({Trigger::kTimer, Trigger::kCommand, Trigger::kArrival,
                                     Trigger::kLetter, Trigger::kInput, Trigger::kReload}));
  EXPECT_THAT(questions, testing::IsSupersetOf({Answer::ADMITS, Answer::ACCOUNT}));
}

TEST_F(ReplayTest, NamesTheFirstActivationThatDiffers) {
  Boot(1);
  const Tape tape = Record("a", Milliseconds(600));
  RunFor(Milliseconds(300));
  Command("poke", "once");
  RunFor(Milliseconds(400));
  auto& activations = *tape->mutable_activations();
  const auto poke =
      std::ranges::find_if(activations, [](const auto& it) { return it.trigger().has_command(); });
  poke->mutable_trigger()->mutable_command()->set_text("twice");
  EXPECT_EQ(Play(*tape).first_difference, poke - activations.begin() + 1);
}

TEST_F(ReplayTest, GivesTheClocksVerdictAgainAndKeepsAProbationThatBeganEarlier) {
  Boot(1);
  Command("hog", "1000");
  const Tape tape = Record("a", Milliseconds(10));
  Command("hog", "1");
  RunFor(Milliseconds(20));
  const Played on_probation = Play(*tape);
  EXPECT_EQ(on_probation.first_difference, 0);
  EXPECT_THAT(on_probation.failures, ElementsAre(HasSubstr("it overran a moment ago")));

  tape->mutable_snapshot()->clear_overruns();
  EXPECT_GT(Play(*tape).first_difference, 0);
  // As if the clock had stopped it.
  for (proto::Activation& activation : *tape->mutable_activations()) {
    if (!activation.trigger().has_command()) continue;
    proto::Answer& timing = *activation.add_answers();
    timing.set_question(proto::Answer::TIMING);
    timing.set_stopped_at(limits::kMaxScriptSteps - 5000);
  }
  const Played out_of_time = Play(*tape);
  EXPECT_EQ(out_of_time.first_difference, 0);
  EXPECT_THAT(out_of_time.failures, ElementsAre(HasSubstr("time budget of 250 ms")));
}

TEST_F(ReplayTest, SaysWhereATaskRanAndGoesOnFromItsEffects) {
  Boot(1);
  const Tape tape = Record("a", Milliseconds(1000));
  RunFor(Milliseconds(300));
  ASSERT_TRUE(realm_->In("a", [](Dungeon& /*here*/) {}).ok());
  const auto meddle = [](Dungeon& here) {
    here.Find(kFairgoer).Remove();
    EXPECT_TRUE(here.Spawn("jester", Position{3, 3}).ok());
  };
  ASSERT_TRUE(realm_->In("a", meddle).ok());
  RunFor(Milliseconds(1000));
  const Played played = Play(*tape);
  EXPECT_EQ(played.first_difference, 0);
  EXPECT_THAT(played.unrecordable,
              ElementsAre("a Task of the program: false", "a Task of the program: true"));
}

TEST_F(ReplayTest, LeavesOutWordsThatMayBeAPassword) {
  Boot(1);
  const Tape tape = Record("a", Milliseconds(10));
  Command("password", "swordfish");
  Command("pasword", "swordfish marlin");
  Command("swordfish");
  Command("poke", "haddock");
  RunFor(Milliseconds(20));
  EXPECT_THAT(tape->SerializeAsString(),
              testing::AllOf(HasSubstr("haddock"), Not(HasSubstr("swordfish"))));
  EXPECT_EQ(Play(*tape).first_difference, 0);
}

TEST_F(ReplayTest, FlightRecorderKeepsItsSpanAndNotMuchMore) {
  Boot(1, FlightSettings{.span = std::chrono::seconds(2)});
  for (int round = 0; round < 4; ++round) {
    RunFor(Milliseconds(2700));
    const Tape tape = Record("a", std::nullopt);
    EXPECT_THAT(tape->ended_us() - tape->began_us(),
                testing::AllOf(testing::Ge(2'000'000), testing::Le(5'000'000)));
    EXPECT_EQ(Play(*tape).first_difference, 0);
  }
}

TEST_F(ReplayTest, FlightRecorderKeepsWithinItsBytes) {
  constexpr size_t kBytes = 20'000;
  Boot(1, FlightSettings{.bytes = kBytes});
  for (int i = 0; i < 100; ++i) {
    Command("poke", std::string(1000, 'x'));
    RunFor(Milliseconds(10));
  }
  const Tape tape = Record("a", std::nullopt);
  EXPECT_EQ(Play(*tape).first_difference, 0);
  proto::Recording activations;
  *activations.mutable_activations() = tape->activations();
  EXPECT_THAT(activations.ByteSizeLong(),
              testing::AllOf(testing::Ge(kBytes / 2), testing::Le(kBytes + 1100)));
}

}  // namespace
}  // namespace realmkeep::replay

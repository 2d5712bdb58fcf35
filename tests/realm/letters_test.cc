#include "tests/realm/small_realm.h"

namespace realmkeep {
namespace {

using std::chrono::seconds;
using testing::ElementsAre;
using testing::IsEmpty;
using testing::UnorderedElementsAre;

class LettersTest : public SmallRealm {
 protected:
  void SetUp() override {
    SmallRealm::SetUp();
    writer_ = Spawn("a", "hero");
    reader_ = Spawn("b", "hero");
  }

  ObjectId writer_, reader_;
};

TEST_F(LettersTest, LetterBringsItsSenderAndAnyBytes) {
  const std::string body("\xff\0!", 3);
  on_letter_ = [&](GameObject, const Letter& letter) {
    EXPECT_EQ(letter.sender, writer_);
    EXPECT_EQ(letter.body, body);
  };
  ASSERT_THAT(Write(writer_, reader_, "far", body), IsOk());
  Settle();
  ASSERT_THAT(Write(writer_, writer_, "near", body), IsOk());
  Settle();
  EXPECT_THAT(heard_, ElementsAre("b letter far", "a letter near"));
}

TEST_F(LettersTest, LettersChaseATargetThatLeavesAfterEachAndStayInOrder) {
  on_letter_ = [](GameObject reader, const Letter& letter) {
    reader.Transfer({std::string(letter.body)});
  };
  With(writer_, [&](GameObject writer) {
    int number = 0;
    for (const char* next : {"c", "a", "b", "a", "c"}) {
      EXPECT_THAT(writer.SendLetter(reader_, std::to_string(++number), next), IsOk());
    }
  });
  RunFor(seconds(5));
  EXPECT_THAT(heard_,
              ElementsAre("b letter 1", "c letter 2", "a letter 3", "b letter 4", "a letter 5"));
}

TEST_F(LettersTest, LetterComesBackFromTheGoneTheStoppedAndTheUnknown) {
  const ObjectId asleep = Spawn("c", "hero");
  ASSERT_THAT(Stop("c"), IsOk());
  With(reader_, [](GameObject reader) { reader.Remove(); });
  ASSERT_THAT(Write(writer_, reader_, "gone"), IsOk());
  ASSERT_THAT(Write(writer_, asleep, "stopped"), IsOk());
  ASSERT_THAT(Write(writer_, {1, 2}, "unknown"), IsOk());
  Settle();
  EXPECT_THAT(heard_, UnorderedElementsAre("a back gone", "a back stopped", "a back unknown"));
}

TEST_F(LettersTest, ReturnedLetterFindsAWriterThatHasMovedOn) {
  With(reader_, [](GameObject reader) { reader.Park(); });
  With(writer_, [&](GameObject writer) {
    EXPECT_THAT(writer.SendLetter(reader_, "parked"), IsOk());
    writer.Transfer({"c"});
  });
  RunFor(seconds(5));
  EXPECT_THAT(heard_, ElementsAre("c back parked"));
}

TEST_F(LettersTest, WaitingLettersSurviveACrash) {
  ASSERT_THAT(realm_.Save(), IsOk());
  stalls_.Stall("d:b", realm_.clock().Now() + seconds(10));
  for (const char* topic : {"1", "2", "3"}) {
    ASSERT_THAT(Write(writer_, reader_, topic), IsOk());
    RunFor(seconds(2));
  }
  ASSERT_THAT(realm_.Boot(), IsOk());
  RunFor(seconds(10));
  SaveAndRestart();
  RunFor(seconds(10));
  EXPECT_THAT(heard_, ElementsAre("b letter 1", "b letter 2", "b letter 3"));
}

TEST_F(LettersTest, StopWaitsForItsLettersAndEndsAnEndlessExchange) {
  absl::Status last;
  int answers = 0;
  on_letter_ = [&](GameObject reader, const Letter& letter) {
    if (++answers == 20) realm_->Stop("a", nullptr);
    last = reader.SendLetter(letter.sender, "again");
  };
  ASSERT_THAT(Write(writer_, reader_, "again"), IsOk());
  Settle();
  EXPECT_EQ(realm_->state.roster.Find("a")->port, nullptr);
  EXPECT_TRUE(heard_.back() == "b back again" || !last.ok()) << heard_.back();
}

TEST_F(LettersTest, LimitsRefuseByNameAndAllThatWasAcceptedArrives) {
  EXPECT_THAT(Write(writer_, reader_, "", std::string(limits::kMaxLetterBytes + 1, 'x')),
              Says("limit of 65536"));
  EXPECT_THAT(Write(writer_, {}, "nobody"), Says("needs the id"));
  size_t accepted = 0;
  With(writer_, [&](GameObject writer) {
    absl::Status sent;
    while ((sent = writer.SendLetter(reader_, "", std::string(10'000, 'x'))).ok()) ++accepted;
    EXPECT_THAT(sent, Says("limit of 4194304 bytes of waiting letters"));
  });
  RunFor(seconds(5));
  EXPECT_EQ(heard_.size(), accepted);
  EXPECT_THAT(Write(writer_, reader_, "room again"), IsOk());
}

TEST_F(LettersTest, BacklogIsJournalledOnceNotOnceForEachBatch) {
  constexpr size_t kLetters = 2000;
  const std::string body(100, 'x');
  With(writer_, [&](GameObject writer) {
    for (size_t i = 0; i < kLetters; ++i) EXPECT_THAT(writer.SendLetter(reader_, "", body), IsOk());
  });
  stalls_.Stall("compactor", kNever);
  RunFor(seconds(5));
  EXPECT_EQ(heard_.size(), kLetters);
  // Once as waiting, and once in an envelope.
  EXPECT_LT(store_->sizes().journal_bytes, 3 * kLetters * body.size());
}

TEST_F(LettersTest, BroadcastReachesEveryRunningDungeonOnceAndInOrder) {
  Spawn("c", "hero");
  ASSERT_THAT(Stop("a"), IsOk());
  stalls_.Stall("d:c", realm_.clock().Now() + seconds(1));
  while (realm_->Post("c", [](Dungeon&) {}).ok()) {
  }
  In("b", [](Dungeon& dungeon) {
    EXPECT_THAT(dungeon.Broadcast("1"), IsOk());
    EXPECT_THAT(dungeon.Broadcast("2"), IsOk());
  });
  Settle();
  EXPECT_THAT(realm_->Broadcast("3"), IsOk());
  RunFor(seconds(2));
  ASSERT_THAT(Start("a"), IsOk());
  Settle();
  EXPECT_THAT(heard_,
              ElementsAre("b news 1", "b news 2", "b news 3", "c news 1", "c news 2", "c news 3"));
}

TEST_F(LettersTest, UnheardBroadcastsAreBounded) {
  stalls_.Stall("d:b", realm_.clock().Now() + seconds(1));
  for (size_t i = 0; i < limits::kMaxUnheardBroadcasts; ++i) {
    ASSERT_THAT(realm_->Broadcast("x"), IsOk());
  }
  Settle();
  EXPECT_THAT(realm_->Broadcast("x"), Says("limit of 256 broadcasts"));
  RunFor(seconds(1));
  EXPECT_THAT(realm_->Broadcast("x"), IsOk());
}

TEST_F(LettersTest, UndoneMailIsNeverSent) {
  With(writer_, [&](GameObject writer) {
    const Savepoint undone(writer.dungeon());
    EXPECT_THAT(writer.SendLetter(reader_, "x"), IsOk());
    EXPECT_THAT(writer.dungeon().Broadcast("x"), IsOk());
  });
  RunFor(seconds(5));
  EXPECT_THAT(heard_, IsEmpty());
}

}  // namespace
}  // namespace realmkeep

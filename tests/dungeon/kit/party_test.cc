// What goes by letter, across the dungeons of a simulated realm.

#include "dungeon/kit/party.h"

#include <gmock/gmock.h>

#include "base/text.h"
#include "dungeon/kit/speech.h"
#include "realm/trial/rig.h"
#include "realm/trial/sim/faults.h"

namespace realmkeep::kit {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::UnorderedElementsAre;
using Ids = std::vector<ObjectId>;

constexpr Duration kMoment = std::chrono::seconds(1);
// Long enough for everyone to check in.
constexpr Duration kWhile = std::chrono::seconds(65);

// Ann, Bob and Cat start in the dungeons "a", "b" and "c". The parameter seeds the scheduler.
class Friends : public testing::TestWithParam<uint64_t> {
 protected:
  void SetUp() override {
    Expect(realm_.Boot());
    ann_ = Spawn("a");
    bob_ = Spawn("b");
    cat_ = Spawn("c");
  }

  static void Expect(const absl::Status& status) { EXPECT_EQ(status, absl::OkStatus()); }

  ObjectId Spawn(std::string_view dungeon) {
    ObjectId id;
    Expect(realm_.In(dungeon, [&](Dungeon& here) { id = here.Spawn("hero", Position{})->id(); }));
    return id;
  }

  // Runs a verb on an object in any running dungeon, and then lets time pass. Gives its message.
  std::string Try(ObjectId id, const std::function<absl::Status(GameObject)>& verb,
                  Duration wait = kMoment) {
    std::string message = "not found";
    for (const char* name : {"a", "b", "c"}) {
      realm_
          .In(name,
              [&](Dungeon& here) {
                if (const GameObject object = here.Find(id)) message = MessageOf(verb(object));
              })
          .IgnoreError();
      if (message != "not found") break;
    }
    RunFor(wait);
    return message;
  }

  std::string Invite(ObjectId leader, ObjectId guest) {
    return Try(leader, [&](GameObject object) { return InviteToParty(object, guest); });
  }
  std::string Join(ObjectId guest) {
    return Try(guest, [](GameObject object) { return JoinParty(object); });
  }
  void Recruit(ObjectId leader, const Ids& guests) {
    for (const ObjectId guest : guests) {
      EXPECT_EQ(Invite(leader, guest), "");
      EXPECT_EQ(Join(guest), "");
    }
  }

  void Park(ObjectId id) {
    EXPECT_EQ(Try(id, [](GameObject object) { return object.Park().ToStatus(); }), "");
  }
  void Unpark(ObjectId id) {
    Expect(realm_.Await([&](Realm::Done done) { realm_->Unpark(id, {"a"}, std::move(done)); }));
    RunFor(kMoment);
  }
  void Stop(const std::string& name) {
    Expect(realm_.Await([&](Realm::Done done) { realm_->Stop(name, std::move(done)); }));
  }
  void RunFor(Duration duration) { realm_.executor().RunFor(duration); }

  proto::Party PartyOf(ObjectId id) {
    proto::Party party;
    const auto read = [&](GameObject object) {
      party = *object.Get<Party>();
      return absl::OkStatus();
    };
    EXPECT_EQ(Try(id, read, {}), "");
    return party;
  }

  // The members as `id` knows them, all of whom must know the same.
  Ids AgreedMembers(ObjectId id) {
    const auto members_of = [](const proto::Party& party) {
      Ids ids;
      for (const auto& member : party.members()) ids.push_back(*ObjectId::Parse(member.id()));
      return ids;
    };
    const proto::Party party = PartyOf(id);
    for (const ObjectId member : members_of(party)) {
      const proto::Party copy = PartyOf(member);
      EXPECT_EQ(copy.id(), party.id());
      EXPECT_EQ(copy.leader(), party.members(0).id());
      EXPECT_EQ(members_of(copy), members_of(party));
    }
    return members_of(party);
  }

  template <class Event>
  Handler Record(const char* kind) {
    return trial::On<Event>(kOwnObject, [this, kind](const PropertyRef& self, const Event& event) {
      heard_.push_back(fmt::format("{} {} {}", self.dungeon().name(), kind, event.text));
    });
  }

  trial::Game MakeGame() {
    trial::Game game{.author = [](trial::Content& content) {
      content.Define("hero", {{.type = content.types.Find("Ear")},
                              content.With(proto::Listener()),
                              content.With(proto::Party())});
      for (const char* name : {"a", "b", "c"}) content.Place(name, {}, {});
    }};
    game.properties.Add({.name = "Ear",
                         .handlers = {Record<PartySaid>("party"), Record<Whispered>("whisper"),
                                      Record<WhisperReturned>("returned")}});
    return game;
  }

  std::vector<std::string> heard_;
  trial::SimulatedRealm realm_{
      MakeGame(), {.store = std::make_shared<trial::FaultyStore>(), .seed = GetParam()}};
  ObjectId ann_, bob_, cat_;
};

INSTANTIATE_TEST_SUITE_P(Seeds, Friends, testing::Values(1, 2));

TEST_P(Friends, AWhisperArrivesOrComesBack) {
  Park(cat_);
  Try(ann_, [&](GameObject ann) { return Whisper(ann, bob_, "psst"); });
  Try(ann_, [&](GameObject ann) { return Whisper(ann, cat_, "hello?"); });
  EXPECT_THAT(heard_, ElementsAre("b whisper psst", "a returned hello?"));
}

TEST_P(Friends, MembersShareARosterAndTalkAcrossTravelAndACrash) {
  Recruit(ann_, {bob_, cat_});
  Expect(CheckDungeonName("lair/" + PartyOf(cat_).id()));
  Try(bob_, [](GameObject bob) { return bob.Transfer({"c"}).ToStatus(); });
  Expect(realm_.Save());
  Expect(realm_.Boot());
  RunFor(kWhile);
  EXPECT_THAT(AgreedMembers(bob_), ElementsAre(ann_, bob_, cat_));
  Try(cat_, [](GameObject cat) { return SayToParty(cat, "hi"); });
  EXPECT_THAT(heard_, UnorderedElementsAre("a party hi", "c party hi", "c party hi"));
}

TEST_P(Friends, JoiningTakesAStandingInvitationFromTheLeader) {
  EXPECT_THAT(Join(bob_), HasSubstr("no such invitation"));
  Recruit(ann_, {bob_});
  EXPECT_THAT(Invite(bob_, cat_), HasSubstr("only the leader"));
  Invite(ann_, cat_);
  Try(ann_, LeaveParty);
  Join(cat_);
  EXPECT_EQ(PartyOf(cat_).id(), "");
}

TEST_P(Friends, APartyHasALimit) {
  Invite(ann_, bob_);
  for (size_t i = 1; i < limits::kMaxPartyMembers; ++i) Recruit(ann_, {Spawn("c")});
  EXPECT_THAT(Invite(ann_, cat_), HasSubstr("full"));
  Join(bob_);
  EXPECT_EQ(PartyOf(bob_).id(), "");
  EXPECT_EQ(AgreedMembers(ann_).size(), limits::kMaxPartyMembers);
}

TEST_P(Friends, LeadershipPassesOnAndTheIdStays) {
  Recruit(ann_, {bob_, cat_});
  const std::string id = PartyOf(ann_).id();
  Try(ann_, LeaveParty);
  EXPECT_THAT(AgreedMembers(cat_), ElementsAre(bob_, cat_));
  EXPECT_EQ(PartyOf(cat_).id(), id);
  Try(ann_, FoundParty);
  EXPECT_NE(PartyOf(ann_).id(), id);
}

TEST_P(Friends, JoiningAnotherPartyLeavesTheFirst) {
  Recruit(ann_, {bob_});
  Recruit(cat_, {bob_});
  EXPECT_THAT(AgreedMembers(ann_), ElementsAre(ann_));
  EXPECT_THAT(AgreedMembers(bob_), ElementsAre(cat_, bob_));
}

TEST_P(Friends, ThoseWhoAreGoneAreDropped) {
  Recruit(ann_, {bob_, cat_});
  Try(cat_, [](GameObject cat) {
    cat.Remove();
    return absl::OkStatus();
  });
  EXPECT_THAT(AgreedMembers(ann_), ElementsAre(ann_, bob_));
  EXPECT_THAT(PartyOf(ann_).absent(), IsEmpty());
  Stop("a");
  Expect(realm_.Await([&](Realm::Done done) { realm_->Delete("a", true, std::move(done)); }));
  RunFor(kWhile);
  EXPECT_THAT(AgreedMembers(bob_), ElementsAre(bob_));
}

TEST_P(Friends, AMemberInAStoppedDungeonComesBack) {
  Recruit(ann_, {bob_, cat_});
  Stop("b");
  RunFor(kWhile);
  EXPECT_THAT(AgreedMembers(ann_), ElementsAre(ann_, cat_));
  Expect(realm_.Await([&](Realm::Done done) { realm_->Start("b", std::move(done)); }));
  RunFor(kMoment);
  EXPECT_THAT(AgreedMembers(bob_), ElementsAre(ann_, cat_, bob_));
}

TEST_P(Friends, AParkedLeaderIsSucceededAndComesBackAsAMember) {
  Recruit(ann_, {bob_, cat_});
  Park(ann_);
  RunFor(kWhile);
  EXPECT_THAT(AgreedMembers(cat_), ElementsAre(bob_, cat_));
  Unpark(ann_);
  EXPECT_THAT(AgreedMembers(ann_), ElementsAre(bob_, cat_, ann_));
}

TEST_P(Friends, LeavingWhileTheLeaderIsAwayStands) {
  Recruit(ann_, {bob_});
  Park(ann_);
  Try(bob_, LeaveParty);
  Unpark(ann_);
  EXPECT_THAT(AgreedMembers(ann_), ElementsAre(ann_));
}

TEST_P(Friends, APartyIsWholeAgainAfterAnyComingsAndGoings) {
  Ids all{bob_, cat_, Spawn("a"), Spawn("b")};
  Recruit(ann_, all);
  all.push_back(ann_);
  std::vector<bool> parked(all.size());
  Random random(GetParam());
  for (int round = 0; round < 8; ++round) {
    for (int i = 0; i < 20; ++i) {
      const size_t who = random.Below(all.size());
      parked[who] ? Unpark(all[who]) : Park(all[who]);
      parked[who].flip();
      RunFor(std::chrono::seconds(random.Below(40)));
    }
    for (size_t who = 0; who < all.size(); ++who) {
      if (parked[who]) Unpark(all[who]);
      parked[who] = false;
    }
    RunFor(kWhile);
    ASSERT_THAT(AgreedMembers(ann_), testing::UnorderedElementsAreArray(all));
  }
}

}  // namespace
}  // namespace realmkeep::kit

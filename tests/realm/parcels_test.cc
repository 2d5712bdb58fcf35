#include "dungeon/objects/character.h"
#include "dungeon/properties/carrying.h"
#include "dungeon/schema/services.h"
#include "realm/control/registrar.h"
#include "tests/realm/small_realm.h"

namespace realmkeep {
namespace {

using std::chrono::seconds;
using testing::ElementsAre;
using testing::IsEmpty;
using testing::UnorderedElementsAre;

// Ann is in "a" and Bob in "b". The gift is Ann's bag.
class ParcelsTest : public SmallRealm {
 protected:
  void SetUp() override {
    SmallRealm::SetUp();
    ann_ = Spawn("a", "hero");
    bob_ = Spawn("b", "hero");
    With(ann_, [&](GameObject ann) { gift_ = ann.children().at(0).id(); });
  }

  void Post(ObjectId addressee) {
    With(gift_, [&](GameObject gift) { EXPECT_THAT(gift.Deliver(addressee), IsOk()); });
    Settle();
  }

  ObjectId HolderOfGift() {
    ObjectId holder;
    if (!DungeonOf(gift_).empty())
      With(gift_, [&](GameObject gift) { holder = gift.parent().id(); });
    return holder;
  }

  absl::Status AskRegistrar(const std::function<absl::Status(Registrar&, const Done&)>& request) {
    return realm_.Await(
        [&](Done done) { Registrar::Request(realm_->state, std::move(done), request); });
  }

  std::vector<Depot::State> Waiting() {
    std::vector<Depot::State> states;
    EXPECT_THAT(AskRegistrar([&](Registrar& registrar, const Done& done) {
                  for (const auto& [id, parcel] : registrar.depot().parcels())
                    states.push_back(registrar.depot().StateOf(parcel));
                  done(absl::OkStatus());
                  return absl::OkStatus();
                }),
                IsOk());
    return states;
  }

  absl::Status Release(const Destination& to) {
    return AskRegistrar([&](Registrar& registrar, const Done& done) {
      return registrar.ReleaseParcel(gift_, to, done);
    });
  }

  void Park(ObjectId id) {
    With(id, [](GameObject object) { EXPECT_TRUE(object.Park()); });
    Settle();
  }

  void Unpark(ObjectId id) {
    EXPECT_THAT(realm_.Await([&](Done done) { realm_->Unpark(id, {"c"}, std::move(done)); }),
                IsOk());
    Settle();
  }

  void Destroy(ObjectId id) {
    With(id, [](GameObject object) { object.Remove(); });
  }

  void SetCapacity(ObjectId id, uint32_t capacity) {
    proto::Container pack;
    pack.set_capacity(capacity);
    With(id, [&](GameObject object) { EXPECT_THAT(object.Add<Container>(pack), IsOk()); });
  }

  ObjectId ann_, bob_, gift_;
};

TEST_F(ParcelsTest, ParcelComesIntoItsAddresseeWithAllThatItHolds) {
  Post(bob_);
  EXPECT_EQ(HolderOfGift(), bob_);
  With(gift_, [](GameObject gift) { EXPECT_EQ(gift.children().size(), 1); });
  EXPECT_THAT(heard_, ElementsAre("b parcel bag"));
}

TEST_F(ParcelsTest, ParcelForANeighbourGoesAtOnce) {
  Send(bob_, "a");
  Settle();
  With(gift_, [&](GameObject gift) {
    EXPECT_THAT(gift.Deliver(bob_), IsOk());
    EXPECT_EQ(gift.parent().id(), bob_);
  });
  EXPECT_THAT(heard_, ElementsAre("a parcel bag"));
}

TEST_F(ParcelsTest, ParcelFollowsAnAddresseeThatLeavesAsItComes) {
  stalls_.Stall("d:b", realm_.clock().Now() + Milliseconds(50));
  ASSERT_THAT(realm_->Post("b", [&](Dungeon& b) { b.Find(bob_).Transfer({"c"}); }), IsOk());
  Post(bob_);
  EXPECT_THAT(heard_, ElementsAre("c parcel bag"));
}

TEST_F(ParcelsTest, ParcelWaitsThroughARestartForOneWhoIsParked) {
  Park(bob_);
  Post(bob_);
  ASSERT_THAT(realm_.Save(), IsOk());
  const std::vector<ObjectId> ids = SavedIds();
  EXPECT_EQ(std::ranges::count(ids, gift_), 1);
  SaveAndRestart();
  Settle();
  EXPECT_THAT(Waiting(), ElementsAre(Depot::State::kAway));
  Unpark(bob_);
  EXPECT_THAT(heard_, ElementsAre("c parcel bag"));
  ASSERT_THAT(realm_.Save(), IsOk());
  EXPECT_EQ(SavedIds(), ids);
}

TEST_F(ParcelsTest, ParcelWaitsForRoom) {
  SetCapacity(bob_, 1);
  Post(bob_);
  RunFor(seconds(5));
  EXPECT_THAT(Waiting(), ElementsAre(Depot::State::kFull));
  SetCapacity(bob_, 2);
  RunFor(seconds(1));
  EXPECT_EQ(HolderOfGift(), bob_);
}

TEST_F(ParcelsTest, ParcelsThatWaitArriveOldestFirstAndOnlyAsManyAsFit) {
  SetCapacity(bob_, 3);
  Park(bob_);
  for (const char* prototype : {"coin", "bag", "hero"}) {
    gift_ = Spawn("a", prototype);
    Post(bob_);
  }
  Unpark(bob_);
  EXPECT_THAT(heard_, ElementsAre("c parcel coin", "c parcel bag"));
  EXPECT_THAT(Waiting(), ElementsAre(Depot::State::kFull));
}

TEST_F(ParcelsTest, ParcelWaitsForAStoppedDungeonAndComesBackIfThatIsDeleted) {
  ASSERT_THAT(Stop("b"), IsOk());
  Post(bob_);
  EXPECT_THAT(Waiting(), ElementsAre(Depot::State::kStopped));
  ASSERT_THAT(Delete("b"), IsOk());
  RunFor(seconds(1));
  EXPECT_EQ(HolderOfGift(), ann_);
  EXPECT_THAT(heard_, ElementsAre("a returned bag"));
}

TEST_F(ParcelsTest, ParcelForOneThatIsGoneFindsItsSenderElsewhere) {
  Destroy(bob_);
  With(ann_, [&](GameObject ann) {
    EXPECT_TRUE(ann.Transfer({"c"}));
    EXPECT_THAT(ann.children().at(0).Deliver(bob_), IsOk());
  });
  Settle();
  EXPECT_THAT(heard_, ElementsAre("c returned bag"));
}

TEST_F(ParcelsTest, ParcelWithNeitherIsKeptUntilAnAdminReleasesIt) {
  Park(bob_);
  Post({7, 7});
  heard_.clear();
  With(gift_, [&](GameObject gift) { EXPECT_THAT(gift.Deliver({7, 7}, {8, 8}), IsOk()); });
  SaveAndRestart();
  Settle();
  EXPECT_THAT(Waiting(), ElementsAre(Depot::State::kUnclaimed));
  EXPECT_THAT(Release({}), Says("no sender"));
  ASSERT_THAT(Release({.inside = bob_}), IsOk());
  SaveAndRestart();
  Settle();
  EXPECT_THAT(Waiting(), ElementsAre(Depot::State::kAway));
  ASSERT_THAT(Release({"c"}), IsOk());
  EXPECT_EQ(DungeonOf(gift_), "c");
  EXPECT_THAT(Release({"c"}), Says("no parcel"));
  Unpark(bob_);
  EXPECT_THAT(heard_, IsEmpty());
}

TEST_F(ParcelsTest, TransferIntoAHolderThatHasLeftBecomesAParcel) {
  for (const char* wrong : {"c", "b"}) {
    With(gift_, [&](GameObject gift) {
      gift.Transfer({.dungeon = wrong, .inside = gift.parent().id() == ann_ ? bob_ : ann_});
    });
    Settle();
  }
  EXPECT_THAT(heard_, ElementsAre("b parcel bag", "a parcel bag"));
}

TEST_F(ParcelsTest, TimersOfAParcelStandStillWhileItWaits) {
  SetCapacity(bob_, 1);
  RunFor(seconds(100));
  With(ann_, [&](GameObject ann) {
    ann.Get("Ear").After(seconds(3), "bell");
    EXPECT_THAT(ann.Deliver(bob_), IsOk());
  });
  RunFor(seconds(60));
  SetCapacity(bob_, 2);
  RunFor(seconds(2));
  EXPECT_THAT(heard_, ElementsAre("b parcel hero"));
  RunFor(seconds(2));
  EXPECT_THAT(heard_, ElementsAre("b parcel hero", "b timer bell"));
}

TEST_F(ParcelsTest, ParcelWaitsForACharacterThatIsYetToBeMade) {
  const ObjectId character = ObjectId::Mint(kBirthplaceOfCharacters, 1, 0);
  realm_->state.directory->PutAccount({"Cy", character});
  Post(character);
  EXPECT_THAT(Waiting(), ElementsAre(Depot::State::kAway));
  ASSERT_THAT(AskRegistrar([&](Registrar& registrar, const Done& done) {
                return registrar.entrance().MakeCharacter(character, "Cy", "hero", {"c"}, done);
              }),
              IsOk());
  Settle();
  EXPECT_EQ(HolderOfGift(), character);
  With(character,
       [&](GameObject cy) { EXPECT_THAT(cy.Deliver(ann_), Says("a character cannot")); });
}

TEST_F(ParcelsTest, ParcelCannotGoIntoItselfAndIsUndoneWithItsHandler) {
  With(ann_, [&](GameObject ann) {
    EXPECT_THAT(ann.Deliver(gift_), Says("inside itself"));
    const Savepoint undone(ann.dungeon());
    EXPECT_THAT(ann.children().at(0).Deliver(bob_), IsOk());
  });
  Settle();
  EXPECT_EQ(HolderOfGift(), ann_);
}

TEST_F(ParcelsTest, LettersThatAreLeftWaitThroughARestartAndKeepTheirOrder) {
  Park(bob_);
  With(ann_, [&](GameObject ann) {
    for (const char* topic : {"1", "2", "3"}) EXPECT_THAT(ann.LeaveLetter(bob_, topic), IsOk());
    EXPECT_THAT(ann.SendLetter(bob_, "plain"), IsOk());
  });
  Settle();
  ASSERT_THAT(Stop("a"), IsOk());
  SaveAndRestart();
  Unpark(bob_);
  EXPECT_THAT(heard_, ElementsAre("a back plain", "c letter 1", "c letter 2", "c letter 3"));
}

TEST_F(ParcelsTest, LetterThatWasLeftComesBackOnceItsTargetIsGone) {
  ASSERT_THAT(Stop("b"), IsOk());
  With(ann_, [&](GameObject ann) { EXPECT_THAT(ann.LeaveLetter(bob_, "hello"), IsOk()); });
  RunFor(seconds(60));
  EXPECT_THAT(heard_, IsEmpty());
  ASSERT_THAT(Delete("b"), IsOk());
  RunFor(seconds(1));
  EXPECT_THAT(heard_, ElementsAre("a back hello"));
}

TEST_F(ParcelsTest, AskerHearsBackOnceEvenIfItWasParkedMeanwhile) {
  With(ann_, [&](GameObject ann) {
    EXPECT_THAT(ann.Ask(bob_, "length", "four"), IsOk());
    EXPECT_THAT(ann.Ask(bob_, "weather", "today"), IsOk());
    EXPECT_THAT(ann.Ask({7, 7}, "length", "nobody"), IsOk());
    ann.Park();
  });
  Settle();
  EXPECT_THAT(heard_, IsEmpty());
  Unpark(ann_);
  EXPECT_THAT(heard_,
              UnorderedElementsAre("c answer four 4", "c ignored today", "c unreached nobody"));
}

TEST_F(ParcelsTest, ServiceComesWithAReloadTakesOnlyParcelsAndIsMadeOnce) {
  const auto author = realm_.game().author;
  realm_.game().author = [author](trial::Content& content) {
    author(content);
    content.logic.services["bank"] = "hero";
  };
  ASSERT_THAT(realm_.Await([&](Done done) {
    realm_->Reload(std::make_shared<ReloadReport>(), std::move(done));
  }),
              IsOk());
  In("a", [&](Dungeon& a) {
    EXPECT_EQ(a.FindService("bank"), ServiceId("bank"));
    EXPECT_FALSE(a.FindService("tank"));
  });
  Post(ServiceId("bank"));
  Send(ann_, "@bank");
  SaveAndRestart();
  EXPECT_EQ(HolderOfGift(), ServiceId("bank"));
  EXPECT_THAT(heard_, ElementsAre("@bank parcel bag", testing::HasSubstr("takes only parcels")));
  EXPECT_THAT(realm_->DungeonNames(), ElementsAre("a", "b", "c"));
}

TEST(Services, IdFollowsFromTheNameInEveryRelease) {
  EXPECT_EQ(ServiceId("bank").ToString(), "fb442dba-97f3-84e2-b5e1-624f5482bc5a");
}

}  // namespace

}  // namespace realmkeep

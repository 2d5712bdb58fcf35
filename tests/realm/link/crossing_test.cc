// What becomes of a traveller between real realms.

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "base/limits.h"
#include "dungeon/core.h"
#include "dungeon/kit/stacks.h"
#include "dungeon/objects/character.h"
#include "dungeon/properties/wander.h"
#include "dungeon/save/store_codec.h"
#include "dungeon/schema/value.h"
#include "proto/fields.h"
#include "proto/serialized.h"
#include "realm/control/registrar.h"
#include "realm/link/identity.h"
#include "tests/realm/link/mock_peer.h"

namespace realmkeep::links {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using Island = trial::Archipelago::Island;

constexpr ObjectId kAnn = ObjectId::Mint(kBirthplaceOfCharacters, 1, 0);

const FieldDescriptor& MemoField(GameObject object, const std::string& name) {
  return *object.Get("Memo").state().GetDescriptor()->FindFieldByName(name);
}

void WriteMemo(GameObject object, const std::string& name, const proto::Value& value) {
  const FieldDescriptor& field = MemoField(object, name);
  ASSERT_TRUE(
      WriteField(value, field, object.Get("Memo").EditFields(FieldBit(field.number()))).ok());
}

std::string ReadMemo(GameObject object, const std::string& name) {
  const DungeonCore& core = DungeonCore::Of(object.dungeon());
  return ToJson(ReadWholeField(core.table, core.Resolve(object),
                               *core.catalog->types().Find("Memo"), MemoField(object, name)))
      .text();
}

// East is linked to west and to north. Each edits its terms before Open.
class CrossingTest : public testing::Test {
 protected:
  void Open(uint32_t coins_in_west = 1) {
    east_.game = PortTown({to_west_, trial::Archipelago::TermsFor(north_)});
    west_.game = PortTown({to_east_}, coins_in_west);
    north_.game = PortTown({trial::Archipelago::TermsFor(east_)});
    for (Island& island : sea_.islands()) {
      island.game.properties.Add(
          {.name = "Ear",
           .handlers = {trial::On<TransferRefused>(kWholeDungeon, [this](auto&, auto& no) {
             refusals_.push_back(fmt::format("{}: {}", no.dungeon, MessageOf(no.reason)));
           })}});
      ASSERT_TRUE(sea_.Boot(island).ok());
      In(island, [](Dungeon& here) { ASSERT_TRUE(here.Objects().front().Add("Ear").ok()); });
    }
    sea_.executor().RunFor(std::chrono::seconds(2));
  }

  void In(Island& island, std::function<void(Dungeon&)> task) {
    RunIn(sea_, island, "a", std::move(task));
    sea_.executor().RunFor(Milliseconds(200));
  }

  ObjectId Make(Island& island, const std::string& prototype,
                const std::function<void(GameObject)>& prepare = nullptr) {
    ObjectId id;
    In(island, [&](Dungeon& here) {
      const GameObject made = here.Spawn(prototype, Position{2, 3}).value();
      id = made.id();
      if (prepare) prepare(made);
    });
    return id;
  }

  void With(Island& island, ObjectId id, const std::function<void(GameObject)>& task) {
    In(island, [&](Dungeon& here) {
      ASSERT_TRUE(here.Find(id)) << id.ToString() << " is not in " << island.name;
      task(here.Find(id));
    });
  }

  void Cross(Island& from, ObjectId id, const Island& to) {
    With(from, id, [&](GameObject it) { it.Transfer({.realm = to.name}); });
  }

  // As a lobby would. Ann is of the east. Returns where she is sent, if anywhere.
  proto::LinkAnswer::Directions LogIn(Island& island, ObjectId character,
                                      const std::string& prototype = "") {
    east_.realm->state.directory->PutAccount({"ann", kAnn});
    proto::Petition petition;
    SetId(character, *petition.mutable_object());
    petition.mutable_entry()->mutable_at()->set_dungeon("a");
    if (!prototype.empty()) petition.mutable_entry()->mutable_made()->set_prototype(prototype);
    if (&island == &west_) petition.mutable_entry()->set_home(east_.key);
    proto::LinkAnswer answer;
    Registrar::Ask(island.realm->state, petition, [&](const Reply::Result& result) {
      ASSERT_TRUE(result.ok() && answer.ParseFromString(result->link()));
    });
    sea_.executor().RunFor(Milliseconds(200));
    return answer.directions();
  }

  absl::Status Change(Island& island, const std::string& link,
                      proto::admin::LinkRequest::Change change) {
    proto::LinkPetition petition;
    petition.mutable_change()->set_name(link);
    petition.mutable_change()->set_change(change);
    absl::Status changed = sea_.Ask(island, petition).status();
    sea_.executor().RunFor(std::chrono::seconds(5));
    return changed;
  }

  ObjectId InWest(ObjectId of_east) const { return VisitorId(east_.key, of_east); }

  trial::Archipelago sea_{{"east", "west", "north"}, 1};
  Island& east_ = sea_.islands()[0];
  Island& west_ = sea_.islands()[1];
  Island& north_ = sea_.islands()[2];
  proto::LinkTerms to_west_ = trial::Archipelago::TermsFor(west_);
  proto::LinkTerms to_east_ = trial::Archipelago::TermsFor(east_);
  std::vector<std::string> refusals_;
};

TEST_F(CrossingTest, IdsOfCompanionsAreTranslatedBothWaysAndOthersCleared) {
  Open();
  ObjectId coin;
  const ObjectId bag = Make(east_, "bag", [&](GameObject it) {
    coin = it.dungeon().Spawn("coin", Place::Inside(it)).value().id();
    proto::Value list;
    SetId(coin, *list.mutable_table()->add_items()->mutable_object());
    list.mutable_table()->add_items()->set_text(coin.ToString());
    list.mutable_table()->add_items()->set_text(it.dungeon().Objects().front().id().ToString());
    WriteMemo(it, "any", list);
  });
  Cross(east_, bag, west_);
  With(west_, InWest(bag), [&](GameObject it) {
    EXPECT_EQ(it.passport().value_or(Passport()).id, bag);
    EXPECT_EQ(it.children().at(0).id(), InWest(coin));
    EXPECT_EQ(ReadMemo(it, "any"), fmt::format(R"(["{0}","{0}",""])", InWest(coin).ToString()));
  });
  Cross(west_, InWest(bag), east_);
  With(east_, bag, [&](GameObject it) {
    EXPECT_FALSE(it.passport().has_value());
    EXPECT_EQ(ReadMemo(it, "any"), fmt::format(R"(["{0}","{0}",""])", coin.ToString()));
  });
}

TEST_F(CrossingTest, StoreCrossesWithItsEntries) {
  Open();
  const ObjectId bag = Make(east_, "bag", [](GameObject it) {
    DungeonCore& core = DungeonCore::Of(it.dungeon());
    core.funnel.SetEntry(core.Resolve(it),
                         {core.catalog->types().Find("Memo")->number,
                          static_cast<uint32_t>(MemoField(it, "any").number())},
                         StoreKey(FromText<proto::Value>("text: 'gold'")).value_or(""),
                         Serialized(FromText<proto::Value>("integer: 7")));
  });
  Cross(east_, bag, west_);
  With(west_, InWest(bag), [](GameObject it) { EXPECT_EQ(ReadMemo(it, "any"), R"({"gold":7})"); });
}

TEST_F(CrossingTest, KeptFieldsStayInEachRealmAndOutlastACrash) {
  to_west_.add_keeps("Memo.text");
  to_east_.add_keeps("Memo.text");
  Open();
  const ObjectId bag = Make(east_, "bag", [](GameObject it) {
    WriteMemo(it, "text", FromText<proto::Value>("text: 'of the east'"));
    WriteMemo(it, "number", FromText<proto::Value>("integer: 1"));
  });
  Cross(east_, bag, west_);
  ASSERT_TRUE(sea_.Boot(east_).ok());
  sea_.executor().RunFor(std::chrono::seconds(2));
  With(west_, InWest(bag), [](GameObject it) {
    EXPECT_EQ(ReadMemo(it, "text") + ReadMemo(it, "number"), "null1");
    WriteMemo(it, "text", FromText<proto::Value>("text: 'of the west'"));
    WriteMemo(it, "number", FromText<proto::Value>("integer: 2"));
  });
  Cross(west_, InWest(bag), east_);
  With(east_, bag, [](GameObject it) {
    EXPECT_EQ(ReadMemo(it, "text") + ReadMemo(it, "number"), R"("of the east"2)");
  });
  Cross(east_, bag, west_);
  With(west_, InWest(bag),
       [](GameObject it) { EXPECT_EQ(ReadMemo(it, "text"), R"("of the west")"); });
}

TEST_F(CrossingTest, StackKeepsItsCountWhereThePrototypeHasAnother) {
  Open(/*coins_in_west=*/50);
  const ObjectId coin = Make(east_, "coin");
  Cross(east_, coin, west_);
  With(west_, InWest(coin), [](GameObject it) { EXPECT_EQ(it.Get<kit::Stack>()->count(), 1); });
}

TEST_F(CrossingTest, MappedThingGainsTheLocalPropertiesAndIsItselfAgainAtHome) {
  proto::LinkTerms::Mapping& mapping = *to_east_.add_maps();
  mapping.set_foreign("crown");
  mapping.set_local("rat");
  to_east_.add_keeps("Wander");
  to_east_.add_keeps("Health");
  Open();
  const ObjectId crown = Make(east_, "crown");
  Cross(east_, crown, west_);
  With(west_, InWest(crown), [](GameObject it) {
    EXPECT_EQ(it.prototype(), "rat");
    // Only OnAdded starts it.
    EXPECT_NE(DungeonCore::Of(it.dungeon()).timers.next_due(), kNever);
  });
  Cross(west_, InWest(crown), east_);
  With(east_, crown, [](GameObject it) {
    EXPECT_EQ(it.prototype(), "crown");
    EXPECT_FALSE(it.Get<Wander>());
  });
}

TEST_F(CrossingTest, VisitingStackMergesOnlyWithTheSameGoodsOfItsRealm) {
  proto::LinkTerms::Mapping& mapping = *to_east_.add_maps();
  mapping.set_foreign("crown");
  mapping.set_local("coin");
  Open();
  const ObjectId coin = Make(east_, "coin"), another = Make(east_, "coin"),
                 crown = Make(east_, "crown");
  for (const ObjectId id : {coin, another, crown}) Cross(east_, id, west_);
  const ObjectId native = Make(west_, "coin");
  With(west_, InWest(coin), [&](GameObject it) {
    for (const ObjectId unlike : {native, InWest(crown)}) {
      ASSERT_TRUE(it.dungeon().Find(unlike));
      EXPECT_FALSE(kit::Merge(it.dungeon().Find(unlike), it).ok());
      EXPECT_FALSE(kit::Merge(it, it.dungeon().Find(unlike)).ok());
    }
    // The two coins met where they landed.
    EXPECT_FALSE(it.dungeon().Find(InWest(another)));
    EXPECT_EQ(it.Get<kit::Stack>()->count(), 2);
  });
}

TEST_F(CrossingTest, NativeGetsBackWhatItLeftWithInPlaceOfARefusedField) {
  to_west_.add_refuses("Memo.number");
  Open();
  const ObjectId bag = Make(east_, "bag", [](GameObject it) {
    WriteMemo(it, "number", FromText<proto::Value>("integer: 1"));
  });
  Cross(east_, bag, west_);
  With(west_, InWest(bag), [](GameObject it) {
    EXPECT_EQ(ReadMemo(it, "number"), "1");
    WriteMemo(it, "number", FromText<proto::Value>("integer: 99"));
  });
  Cross(west_, InWest(bag), east_);
  With(east_, bag, [](GameObject it) { EXPECT_EQ(ReadMemo(it, "number"), "1"); });
}

TEST_F(CrossingTest, PropertyGainedAbroadStrandsNeitherACharacterNorWhatIsSentHome) {
  to_west_.set_admits(0, "coin");
  Open();
  const ObjectId bag = Make(east_, "bag");
  LogIn(east_, kAnn, "player");
  Cross(east_, bag, west_);
  Cross(east_, kAnn, west_);
  LogIn(west_, InWest(kAnn));
  for (const ObjectId id : {bag, kAnn}) {
    With(west_, InWest(id), [](GameObject it) { ASSERT_TRUE(it.Add("Opaque").ok()); });
    Cross(west_, InWest(id), east_);
  }
  EXPECT_THAT(refusals_, ElementsAre("east: the bag is not admitted with its Opaque"));
  ASSERT_TRUE(Change(east_, "west", proto::admin::LinkRequest::CLOSE).ok());
  LogIn(east_, kAnn);
  for (const ObjectId id : {bag, kAnn})
    With(east_, id, [](GameObject it) { EXPECT_FALSE(it.Get("Opaque")); });
}

TEST_F(CrossingTest, LinkOpensAgainAfterAWriteOffOfWhatThePeerNeverSaw) {
  Open();
  const ObjectId bag = Make(east_, "bag");
  west_.process->Freeze(sea_.clock().Now() + std::chrono::hours(1));
  Cross(east_, bag, west_);
  ASSERT_TRUE(Change(east_, "west", proto::admin::LinkRequest::WRITE_OFF).ok());
  ASSERT_TRUE(sea_.Boot(west_).ok());
  ASSERT_TRUE(Change(east_, "west", proto::admin::LinkRequest::OPEN).ok());
  Cross(east_, bag, west_);
  With(west_, InWest(bag), [](GameObject it) { EXPECT_EQ(it.prototype(), "bag"); });
}

TEST_F(CrossingTest, RefusedTravellerIsBackOnItsCellAndHearsWhy) {
  to_east_.add_refuses("Memo.number");
  Open();
  const ObjectId bag = Make(east_, "bag", [](GameObject it) {
    WriteMemo(it, "number", FromText<proto::Value>("integer: 1"));
  });
  const std::string before = DumpOf(sea_, east_);
  Cross(east_, bag, west_);
  With(east_, bag, [](GameObject it) { it.Transfer({.realm = "south"}); });
  sea_.Crash(west_);
  sea_.executor().RunFor(Milliseconds(100));
  Cross(east_, bag, west_);
  EXPECT_THAT(refusals_, ElementsAre("west: the bag is not admitted with its Memo.number",
                                     "south: this realm has no link to south",
                                     "west: west cannot be reached just now"));
  EXPECT_EQ(DumpOf(sea_, east_), before);
}

TEST_F(CrossingTest, VisitorGoesOnlyHome) {
  Open();
  const ObjectId bag = Make(west_, "bag");
  Cross(west_, bag, east_);
  Cross(east_, VisitorId(west_.key, bag), north_);
  EXPECT_THAT(refusals_, ElementsAre("north: the bag is from west, and can only go back there"));
}

TEST_F(CrossingTest, TravellerAtTheLimitsCrossesAndOnePastThemStays) {
  Open();
  const auto fill = [](size_t count, bool nests) {
    return [=](GameObject holder) {
      for (size_t i = 0; i < count; ++i) {
        const GameObject bag = holder.dungeon().Spawn("bag", Place::Inside(holder)).value();
        if (nests) holder = bag;
      }
    };
  };
  for (const size_t over : {0, 1}) {
    Cross(east_, Make(east_, "bag", fill(limits::kMaxCrossingObjects - 1 + over, false)), west_);
    Cross(east_, Make(east_, "bag", fill(limits::kMaxCrossingDepth + over, true)), west_);
  }
  Cross(east_,
        Make(east_, "bag",
             [](GameObject it) {
               proto::Value text;
               text.set_text(std::string(limits::kMaxCrossingBytes, 'x'));
               WriteMemo(it, "text", text);
             }),
        west_);
  EXPECT_THAT(refusals_, ElementsAre(HasSubstr("at most 1000 things"), HasSubstr("only 16 deep"),
                                     HasSubstr("at most 262144 bytes")));
  In(west_, [](Dungeon& here) { EXPECT_EQ(here.Objects().size(), 1 + 1000 + 17); });
}

TEST_F(CrossingTest, ParcelForANativeThatIsAbroadWaitsForIt) {
  Open();
  const ObjectId bag = Make(east_, "bag");
  Cross(east_, bag, west_);
  const ObjectId coin =
      Make(east_, "coin", [&](GameObject it) { ASSERT_TRUE(it.Deliver(bag).ok()); });
  sea_.executor().RunFor(std::chrono::minutes(1));
  Cross(west_, InWest(bag), east_);
  With(east_, coin, [&](GameObject it) { EXPECT_EQ(it.parent().id(), bag); });
}

TEST_F(CrossingTest, PassWorksOnceAndNotForLongAndNoneLeadsHome) {
  Open();
  const auto redeem = [&](const std::string& pass) {
    proto::LinkPetition petition;
    petition.set_redeem(pass);
    return sea_.Ask(west_, petition).value_or(proto::LinkAnswer()).guest().name();
  };
  LogIn(east_, kAnn, "player");
  Cross(east_, kAnn, west_);

  const std::string stale = LogIn(east_, kAnn).pass();
  sea_.executor().RunFor(Milliseconds(limits::kPassLifeMs));
  EXPECT_EQ(redeem(stale), "");
  const std::string superseded = LogIn(east_, kAnn).pass(), pass = LogIn(east_, kAnn).pass();
  EXPECT_EQ(redeem(superseded), "");
  EXPECT_EQ(redeem(pass), "ann@east");
  EXPECT_EQ(redeem(pass), "");

  LogIn(west_, InWest(kAnn));
  Cross(west_, InWest(kAnn), east_);
  const proto::LinkAnswer::Directions home = LogIn(west_, InWest(kAnn));
  EXPECT_EQ(home.page() + ' ' + home.pass(), "http://east ");
}

// The ledger is read in several pages.
TEST_F(CrossingTest, LongReplayLeavesEachThingOnce) {
  constexpr int kBags = 300;
  to_east_.set_per_second(10'000);
  Open();
  DumpOf(sea_, east_);
  const Store::Batch backup = trial::Archipelago::BackUp(east_).value();
  In(west_, [](Dungeon& here) {
    for (int i = 0; i < kBags; ++i)
      here.Spawn("bag", Position()).value().Transfer({.realm = "east"});
  });
  sea_.executor().RunFor(std::chrono::seconds(5));
  ASSERT_TRUE(sea_.Restore(east_, backup, /*is_marked=*/true).ok() && sea_.Boot(east_).ok());
  sea_.executor().RunFor(std::chrono::seconds(2));

  proto::LinkPetition list;
  list.mutable_list();
  const proto::admin::LinksReply shut = sea_.Ask(east_, list).value().links();
  EXPECT_EQ(shut.links(0).state(), "waiting");
  EXPECT_THAT(shut.links(1).reason(), HasSubstr("forgotten up to 300 "));
  ASSERT_TRUE(Change(east_, "west", proto::admin::LinkRequest::REPLAY).ok());
  const proto::admin::LinksReply open = sea_.Ask(east_, list).value().links();
  EXPECT_EQ(open.links(0).state() + open.links(1).state(), "openopen");
  In(east_, [](Dungeon& here) { EXPECT_EQ(here.Objects().size(), 1 + kBags); });
}

}  // namespace
}  // namespace realmkeep::links

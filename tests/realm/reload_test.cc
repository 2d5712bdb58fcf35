#include <map>

#include "dungeon/core.h"
#include "dungeon/properties/appearance.h"
#include "tests/realm/small_realm.h"

namespace realmkeep {
namespace {

using std::chrono::seconds;
using testing::AllOf;
using testing::ElementsAre;
using testing::IsEmpty;

// Beside the usual prototypes there are `gems_`, each an Ear with a Graphic.
class ReloadTest : public SmallRealm {
 protected:
  struct Gem {
    std::string glyph = "*";
    std::string color = "red";
    bool hears = true;
  };

  void SetUp() override {
    trial::Game& game = realm_.game();
    game.author = [this, usual = game.author](trial::Content& content) {
      usual(content);
      for (const auto& [name, gem] : gems_) {
        proto::Graphic graphic;
        graphic.set_glyph(gem.glyph);
        graphic.set_color(gem.color);
        content.Define(name, {content.With(graphic),
                              {.type = content.types.Find("Ear"), .removed = !gem.hears}});
      }
    };
    SmallRealm::SetUp();
  }

  absl::Status Reload() {
    return realm_.Await([&](Realm::Done done) { realm_->Reload(report_, std::move(done)); });
  }

  void BeginReload() {
    realm_->Reload(report_, [this](const absl::Status& status) { reloaded_ = status.ok(); });
  }

  std::string LookOf(ObjectId id) {
    std::string look;
    With(id,
         [&](GameObject gem) { look = gem.Get<Graphic>()->glyph() + gem.Get<Graphic>()->color(); });
    return look;
  }

  void StartTimer(ObjectId id) {
    With(id, [](GameObject gem) { gem.Get("Ear").Every(seconds(10), "tick"); });
  }

  // Gives the game the usual properties, with another Ear or none.
  void ReplaceEar(const std::optional<PropertyDefinition>& ear) {
    PropertyRegistry next = StandardProperties();
    if (ear) next.Add(*ear);
    realm_.game().properties = next;
  }

  std::map<std::string, Gem> gems_{{"ruby", {}}};
  const std::shared_ptr<ReloadReport> report_ = std::make_shared<ReloadReport>();
  bool reloaded_ = false;
};

TEST_F(ReloadTest, UnwrittenFieldsFollowAndWrittenOnesStayDurably) {
  const ObjectId plain = Spawn("a", "ruby");
  const ObjectId painted = Spawn("b", "ruby");
  const ObjectId asleep = Spawn("c", "ruby");
  With(painted, [](GameObject gem) { gem.Get<Graphic>().Edit().set_color("blue"); });
  ASSERT_THAT(realm_.Save(), IsOk());
  ASSERT_THAT(Stop("c"), IsOk());
  gems_["ruby"] = {"o", "pink"};
  ASSERT_THAT(Reload(), IsOk());
  EXPECT_EQ(report_->dungeons, 2);
  EXPECT_EQ(SavedRealm::Open(*store_)->catalog()->revision(), report_->revision);
  ASSERT_THAT(Start("c"), IsOk());
  for (int boots = 0; boots < 2; ++boots) {
    EXPECT_EQ(LookOf(plain), "opink");
    EXPECT_EQ(LookOf(painted), "oblue");
    EXPECT_EQ(LookOf(asleep), "opink");
    ASSERT_THAT(realm_.Boot(), IsOk());
  }
}

TEST_F(ReloadTest, WriteAfterTheSwapReachesTheNewState) {
  const ObjectId ruby = Spawn("a", "ruby");
  const auto paint = [&](const char* color) {
    With(ruby, [&](GameObject gem) { gem.Get<Graphic>().Edit().set_color(color); });
  };
  paint("blue");
  BeginReload();
  paint("green");
  Settle();
  paint("gold");
  SaveAndRestart();
  EXPECT_EQ(LookOf(ruby), "*gold");
}

TEST_F(ReloadTest, TimersNeitherDoubleNorShift) {
  const Time began = realm_.clock().Now();
  StartTimer(Spawn("a", "ruby"));
  for (const char* glyph : {"x", "y", "y"}) {
    RunFor(seconds(3));
    gems_["ruby"].glyph = glyph;
    ASSERT_THAT(Reload(), IsOk());
  }
  RunFor(began + seconds(10) - Duration(1) - realm_.clock().Now());
  EXPECT_THAT(heard_, IsEmpty());
  RunFor(Duration(1));
  EXPECT_THAT(heard_, ElementsAre("a timer tick"));
}

TEST_F(ReloadTest, TimerEndsForGoodWithThePropertyThatItsPrototypeLoses) {
  StartTimer(Spawn("a", "ruby"));
  ASSERT_THAT(realm_.Save(), IsOk());
  gems_["ruby"].hears = false;
  ASSERT_THAT(Reload(), IsOk());
  gems_["ruby"].hears = true;
  ASSERT_THAT(realm_.Boot(), IsOk());
  RunFor(seconds(30));
  EXPECT_THAT(heard_, IsEmpty());
}

TEST_F(ReloadTest, NewHandlersTakeOverEvenIfNothingSavedDiffers) {
  const ObjectId ruby = Spawn("a", "ruby");
  const uint32_t revision = realm_->state.catalog()->revision();
  int moves = 0;
  ReplaceEar({{.name = "Ear", .handlers = {trial::On<Moved>(3, [&](auto&, auto&) { ++moves; })}}});
  ASSERT_THAT(Reload(), IsOk());
  EXPECT_EQ(report_->revision, revision);
  With(ruby, [](GameObject gem) { gem.Move(Position{1, 1}); });
  ASSERT_THAT(realm_->Broadcast("news"), IsOk());
  Settle();
  EXPECT_EQ(moves, 1);
  EXPECT_THAT(heard_, IsEmpty());
}

TEST_F(ReloadTest, PropertyThatNoCodeDefinesIsInertUntilItIsBack) {
  const ObjectId coin = Spawn("a", "coin");
  With(coin, [](GameObject object) { EXPECT_THAT(object.Add("Ear"), IsOk()); });
  StartTimer(coin);
  const PropertyRegistry usual = realm_.game().properties;
  ReplaceEar(std::nullopt);
  ASSERT_THAT(Reload(), IsOk());
  RunFor(seconds(25));
  EXPECT_THAT(heard_, IsEmpty());
  realm_.game().properties = usual;
  ASSERT_THAT(Reload(), IsOk());
  EXPECT_THAT(heard_, ElementsAre("a timer tick"));
}

TEST_F(ReloadTest, FailureLeavesTheOldVersionRunning) {
  const ObjectId ruby = Spawn("a", "ruby");
  gems_["ruby"].glyph = "o";
  gems_["coin"] = {};
  EXPECT_THAT(Reload(), Says("taken"));
  EXPECT_EQ(LookOf(ruby), "*red");
  gems_.erase("coin");
  ASSERT_THAT(Reload(), IsOk());
  EXPECT_EQ(LookOf(ruby), "ored");
}

TEST_F(ReloadTest, PrototypeInUseAnywhereCannotBeRemoved) {
  const ObjectId ruby = Spawn("a", "ruby");
  gems_.clear();
  const auto names = [&](const char* where) {
    return AllOf(Says("\"ruby\""), Says(ruby.ToString()), Says(where));
  };
  EXPECT_THAT(Reload(), names("in a"));
  ASSERT_THAT(Stop("a"), IsOk());
  EXPECT_THAT(Reload(), names("in a"));
  ASSERT_THAT(Start("a"), IsOk());
  With(ruby, [](GameObject gem) { gem.Park(); });
  EXPECT_THAT(Reload(), names("parked"));
  ASSERT_THAT(realm_.Await([&](Realm::Done done) { realm_->Unpark(ruby, {"b"}, std::move(done)); }),
              IsOk());
  With(ruby, [](GameObject gem) { gem.Remove(); });
  ASSERT_THAT(Reload(), IsOk());
  In("a",
     [](Dungeon& a) { EXPECT_THAT(a.Spawn("ruby", Position{}).status(), Says("no prototype")); });
}

TEST_F(ReloadTest, PrototypeOfATravellerCannotBeRemoved) {
  const ObjectId ruby = Spawn("a", "ruby");
  gems_.clear();
  // "b" saves at once, and is then held up until after "a" has sent the ruby and saved.
  stalls_.Stall("d:a", realm_.clock().Now() + seconds(1));
  ASSERT_THAT(realm_->Post("a", [&](Dungeon& a) { a.Find(ruby).Transfer({"b"}); }), IsOk());
  EXPECT_THAT(realm_.Await([&](Realm::Done done) {
    realm_->Reload(report_, std::move(done));
    Settle();
    stalls_.Stall("d:b", realm_.clock().Now() + seconds(5));
  }),
              Says("on its way to b"));
}

TEST_F(ReloadTest, StoppingDungeonCatchesUpBeforeItTakesATraveller) {
  // The reload passes over a dungeon that is stopping, though that has yet to close its door.
  stalls_.Stall("d:b", realm_.clock().Now() + seconds(1));
  realm_->Stop("b", nullptr);
  gems_["opal"] = {};
  ASSERT_THAT(Reload(), IsOk());
  const ObjectId opal = Spawn("a", "opal");
  Send(opal, "b");
  RunFor(seconds(2));
  ASSERT_THAT(Start("b"), IsOk());
  EXPECT_EQ(DungeonOf(opal), "b");
}

TEST_F(ReloadTest, ReturnsOnceTheLastDungeonHasFollowedAndThenFreesTheOldCatalog) {
  const std::weak_ptr<const Catalog> old = realm_->state.catalog();
  const PropertyType* const ear = old.lock()->types().Find("Ear");
  stalls_.Stall("d:b", realm_.clock().Now() + seconds(1));
  BeginReload();
  Settle();
  EXPECT_FALSE(reloaded_);
  EXPECT_EQ(realm_->state.editions.NameOf(ear), "Ear");
  RunFor(seconds(1));
  EXPECT_TRUE(reloaded_);
  EXPECT_TRUE(old.expired());
  EXPECT_EQ(realm_->state.editions.NameOf(ear), std::nullopt);
}

}  // namespace
}  // namespace realmkeep

#include "dungeon/rebuild/rebuild.h"

#include <map>

#include "dungeon/properties/appearance.h"
#include "realm/report/dump.h"
#include "tests/realm/small_realm.h"

namespace realmkeep {

void PrintTo(const RebuildSummary& summary, std::ostream* out) {
  const auto& [added, removed, edited, moved, unchanged, gone, taken, skipped, spilled, displaced,
               bounds_changed] = summary;
  *out << fmt::format(
      "added {} removed {} edited {} moved {} unchanged {} gone {} taken {} skipped {} spilled {} "
      "displaced {} bounds_changed {}",
      added, removed, edited, moved, unchanged, gone, taken, skipped, spilled, displaced,
      bounds_changed);
}

namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::Not;
using Summary = RebuildSummary;
using Specs = std::vector<ObjectSpec>;

constexpr ObjectId kRelic{1, 1};

// The file "den" is one row of cells, drawn with the prototypes' initials and # for a wall, and
// then whatever `extras_` places. A rat acts by itself, though too slowly to be seen.
class RebuildTest : public SmallRealm {
 protected:
  using Extras = std::function<void(trial::Content&)>;

  void SetUp() override {
    trial::Game& game = realm_.game();
    game.author = [this, usual = game.author](trial::Content& content) {
      usual(content);
      content.Define("wall", {{.type = content.types.Find("Obstacle")}});
      content.Define("rat", {{.type = content.types.Find("Ear")}});
      content.Define("sign", {Look(content, "?", "white")});
      content.Define("floor", {});
      content.Define("purse", {}, purse_);
      if (row_.empty()) return;
      const std::map<char, const char*> legend{{'#', "wall"}, {'c', "coin"},  {'b', "bag"},
                                               {'r', "rat"},  {'f', "floor"}, {'p', "purse"}};
      content.plans["den"].bounds = Bounds{0, 0, static_cast<int32_t>(row_.size()) - 1, 0};
      for (int32_t x = 0; x < std::ssize(row_); ++x) {
        if (row_[x] != ' ') content.Place("den", {legend.at(row_[x])}, {x});
      }
      if (extras_) extras_(content);
    };
    SmallRealm::SetUp();
  }

  static Patch Look(const trial::Content& content, const char* glyph, const char* color) {
    proto::Graphic graphic;
    if (glyph != nullptr) graphic.set_glyph(glyph);
    if (color != nullptr) graphic.set_color(color);
    return content.With(graphic);
  }

  static Extras One(const ObjectSpec& spec, int32_t x) {
    return [=](trial::Content& content) { content.Place("den", spec, {x}); };
  }

  static Extras Sign(const char* glyph, const char* color, int32_t x) {
    return [=](trial::Content& content) {
      content.Place("den", {.prototype = "sign", .patches = {Look(content, glyph, color)}}, {x});
    };
  }

  void Build(std::string row, Extras extras = nullptr) {
    row_ = std::move(row);
    extras_ = std::move(extras);
    ASSERT_THAT(Create("den"), IsOk());
  }

  absl::StatusOr<Summary> Request(bool dry_run) {
    const auto summary = std::make_shared<Summary>();
    RK_RETURN_IF_ERROR(realm_.Await(
        [&](Realm::Done done) { realm_->Rebuild("den", dry_run, summary, std::move(done)); }));
    return *summary;
  }

  // Also checks what holds for every rebuild: a dry run says the same and changes nothing, the real
  // one is durable, and a second has nothing to do.
  Summary Rebuild(std::string row, Extras extras = nullptr) {
    row_ = std::move(row);
    extras_ = std::move(extras);
    const std::string before = SaveAndDump();
    const Summary foreseen = Request(/*dry_run=*/true).value();
    EXPECT_EQ(SaveAndDump(), before);
    const Summary summary = Request(/*dry_run=*/false).value();
    EXPECT_EQ(summary, foreseen);
    const std::string after = Dumped();
    EXPECT_EQ(SaveAndDump(), after);
    EXPECT_THAT(realm_.Boot(), IsOk());
    const Summary again = Request(/*dry_run=*/false).value();
    EXPECT_EQ(again, (Summary{.unchanged = again.unchanged, .skipped = summary.skipped}));
    EXPECT_EQ(Dumped(), after);
    return summary;
  }

  std::string Dumped() {
    std::string all;
    const auto add = [&](std::string_view lines) { all += lines; };
    EXPECT_THAT(Dump(SavedRealm::Open(*store_).value(), std::nullopt, add), IsOk());
    return all;
  }

  std::string SaveAndDump() {
    EXPECT_THAT(realm_.Save(), IsOk());
    return Dumped();
  }

  static std::string Draw(const std::vector<GameObject>& objects) {
    std::string text;
    for (const GameObject object : objects) {
      text += object.prototype() == "wall" ? '#' : object.prototype().front();
      if (!object.children().empty()) text += fmt::format("({})", Draw(object.children()));
    }
    return text;
  }

  // Each cell from the bottom up, with contents in brackets and | between cells.
  std::string Drawn() {
    std::string text;
    In("den", [&](Dungeon& den) {
      for (int32_t x = 0; x < std::ssize(row_); ++x)
        text += (x > 0 ? "|" : "") + Draw(den.ObjectsAt({x}));
    });
    return text;
  }

  ObjectId At(int32_t x) {
    ObjectId id;
    In("den", [&](Dungeon& den) { id = den.ObjectsAt({x}).at(0).id(); });
    return id;
  }

  ObjectId FirstIn(ObjectId holder) {
    ObjectId id;
    With(holder, [&](GameObject object) { id = object.children().at(0).id(); });
    return id;
  }

  ObjectId Visit(int32_t x) {
    const ObjectId hero = Spawn("a", "hero");
    With(hero, [&](GameObject object) {
      object.children().at(0).Remove();
      object.Transfer({"den", {x}});
    });
    Settle();
    return hero;
  }

  void Put(ObjectId id, int32_t x) {
    With(id, [&](GameObject object) { EXPECT_TRUE(object.Move(Position{x})); });
  }

  void Put(ObjectId id, ObjectId holder) {
    With(id, [&](GameObject object) {
      EXPECT_TRUE(object.Move(Place::Inside(object.dungeon().Find(holder))));
    });
  }

  std::string LookOf(ObjectId id) {
    std::string look;
    With(id, [&](GameObject sign) {
      look = sign.Get<Graphic>()->glyph() + sign.Get<Graphic>()->color();
    });
    return look;
  }

  std::string row_;
  Extras extras_;
  Specs purse_{{"coin"}};
};

TEST_F(RebuildTest, AddsWhatIsNewRemovesWhatIsNotThereAndKeepsTheRest) {
  Build("#b c");
  const ObjectId coin = At(3);
  EXPECT_EQ(Rebuild("# rc"), (Summary{.added = 1, .removed = 2, .unchanged = 2}));
  EXPECT_EQ(Drawn(), "#||r|c");
  EXPECT_EQ(At(3), coin);
  EXPECT_EQ(Rebuild("#b c"), (Summary{.added = 2, .removed = 1, .unchanged = 2}));
  EXPECT_EQ(Drawn(), "#|b(c)||c");
}

TEST_F(RebuildTest, BringsBackNothingThatWasDestroyedOrTakenOrHasLeft) {
  Build("cccbr  ");
  const ObjectId hero = Visit(5);
  With(At(0), [](GameObject coin) { coin.Remove(); });
  Put(At(1), hero);
  Send(At(2), "b");
  Put(FirstIn(At(3)), hero);
  Put(At(4), 6);
  EXPECT_EQ(Rebuild("cccbr  "), (Summary{.unchanged = 6}));
  EXPECT_EQ(Drawn(), "|||b||h(cc)|r");
}

TEST_F(RebuildTest, RemovesWhatHasWalkedButNotWhatWasCarriedOrDropped) {
  Build("ccrc   ");
  const ObjectId hero = Visit(4);
  Put(At(0), hero);
  Put(At(1), 5);
  Put(At(2), 6);
  Send(At(3), "b");
  EXPECT_EQ(Rebuild("       "), (Summary{.removed = 1, .gone = 1, .taken = 2}));
  EXPECT_EQ(Drawn(), "||||h(c)|c|");
}

TEST_F(RebuildTest, ForeignThingsInsideARemovedObjectAreLeftOnTheGround) {
  Build("b ");
  const ObjectId own = FirstIn(At(0));
  Put(Visit(1), own);
  Put(Spawn("den", "rat"), At(0));
  EXPECT_EQ(Rebuild("  "), (Summary{.removed = 2, .spilled = 2}));
  EXPECT_EQ(Drawn(), "hr|");
  EXPECT_THAT(SavedIds(), Not(Contains(own)));
}

TEST_F(RebuildTest, ShiftingTheWholeMapMovesObjectsAndDoublesNone) {
  Build("#c b# ");
  const ObjectId bag = At(3);
  Send(At(1), "b");
  EXPECT_EQ(Rebuild(" #c b#"), (Summary{.moved = 3, .unchanged = 1, .gone = 1}));
  EXPECT_EQ(Drawn(), "|#|||b(c)|#");
  EXPECT_EQ(At(4), bag);
}

TEST_F(RebuildTest, OfSeveralAlikeTheNearestIsTheOneThatMoved) {
  Build("c   c ");
  const ObjectId second = At(4);
  Rebuild("     c");
  EXPECT_EQ(At(5), second);
}

TEST_F(RebuildTest, EditedOverrideReachesOnlyTheFieldsThatTheFileChanged) {
  Build("  ", Sign("a", "red", 0));
  const ObjectId sign = At(0);
  With(sign, [](GameObject object) { object.Get<Graphic>().Edit().set_color("gold"); });
  EXPECT_EQ(Rebuild("  ", Sign("b", "red", 0)), (Summary{.edited = 1}));
  EXPECT_EQ(LookOf(sign), "bgold");
  Rebuild("  ", Sign("b", nullptr, 0));
  EXPECT_EQ(LookOf(sign), "bwhite");
  Put(sign, Visit(1));
  EXPECT_EQ(Rebuild("  ", Sign("c", nullptr, 0)), (Summary{.edited = 1}));
  EXPECT_EQ(LookOf(sign), "cwhite");
  EXPECT_EQ(Drawn(), "|h(s)");
}

TEST_F(RebuildTest, PropertiesComeAndGoWithTheirOverridesAndOtherTimersStay) {
  const auto rat = [](const std::vector<std::pair<const char*, bool>>& overrides) -> Extras {
    return [=](trial::Content& content) {
      ObjectSpec spec{"rat"};
      for (const auto& [name, has] : overrides) {
        MergePatch(spec.patches, {.type = content.types.Find(name), .removed = !has});
      }
      content.Place("den", spec, {});
    };
  };
  const auto has = [&](const char* name) {
    bool found = false;
    With(At(0), [&](GameObject object) { found = static_cast<bool>(object.Get(name)); });
    return found;
  };
  Build(" ", rat({}));
  With(At(0), [](GameObject object) { object.Get("Ear").After(std::chrono::seconds(5), "nap"); });
  Rebuild(" ", rat({{"Opaque", true}}));
  EXPECT_TRUE(has("Opaque"));
  RunFor(std::chrono::seconds(6));
  EXPECT_THAT(heard_, ElementsAre("den timer nap"));
  Rebuild(" ", rat({{"Ear", false}}));
  EXPECT_FALSE(has("Opaque") || has("Ear"));
  Rebuild(" ", rat({}));
  EXPECT_TRUE(has("Ear"));
}

TEST_F(RebuildTest, ListedContentsAreMergedOneByOne) {
  Build("  ", One({.prototype = "bag", .contents = Specs{{"coin"}, {"coin"}, {"rat"}}}, 0));
  Put(FirstIn(At(0)), Visit(1));
  EXPECT_EQ(
      Rebuild("  ", One({.prototype = "bag", .contents = Specs{{"coin"}, {"coin"}, {"sign"}}}, 0)),
      (Summary{.added = 1, .removed = 1, .unchanged = 3}));
  EXPECT_EQ(Drawn(), "b(cs)|h(c)");
}

TEST_F(RebuildTest, ContentsThatAPrototypeBroughtDoNotFollowItsEdits) {
  Build("p ");
  purse_ = {{"rat"}, {"rat"}};
  ASSERT_THAT(realm_.Boot(), IsOk());
  Rebuild("pp");
  EXPECT_EQ(Drawn(), "p(c)|p(rr)");
  EXPECT_EQ(Rebuild("  "), (Summary{.removed = 5}));
}

TEST_F(RebuildTest, AuthoredIdIsFollowedIntoAHolderAndToAnotherPrototype) {
  Build("  ", One({.prototype = "bag", .id = kRelic}, 0));
  Put(Spawn("den", "rat"), kRelic);
  Rebuild("  ",
          One({.prototype = "floor", .contents = Specs{{.prototype = "purse", .id = kRelic}}}, 1));
  EXPECT_EQ(Drawn(), "|f(p(cr))");
  EXPECT_EQ(FirstIn(At(1)), kRelic);
  EXPECT_EQ(DungeonOf(kRelic), "den");
}

TEST_F(RebuildTest, AuthoredIdIsMadeOnlyOnceNoOtherObjectHasIt) {
  Build("  ", One({.prototype = "bag", .id = kRelic}, 0));
  Send(kRelic, "b");
  EXPECT_EQ(Rebuild("  ", One({.prototype = "bag", .id = kRelic}, 1)),
            (Summary{.unchanged = 1, .gone = 1}));
  Rebuild("  ");
  EXPECT_EQ(Rebuild("  ", One({.prototype = "bag", .id = kRelic}, 0)), (Summary{.skipped = 2}));
  With(kRelic, [](GameObject relic) { relic.Remove(); });
  EXPECT_EQ(Rebuild("  ", One({.prototype = "bag", .id = kRelic}, 0)), (Summary{.added = 2}));
  EXPECT_EQ(Drawn(), "b(c)|");
}

TEST_F(RebuildTest, WhoeverIsInANewWallOrOutsideTheBoundsGetsTheNearestFreeCell) {
  Build("       ");
  Visit(0);
  Put(Spawn("den", "rat"), 6);
  EXPECT_EQ(Rebuild("##  #"), (Summary{.added = 3, .displaced = 2, .bounds_changed = true}));
  EXPECT_EQ(Drawn(), "#|#|h|r|#");
}

TEST_F(RebuildTest, ChunksThatWerePassedOverCanBeEditedLater) {
  const std::string floors(8, 'f');
  Build("b" + floors + "pc" + floors + "#" + floors);
  const ObjectId coin = At(10);
  EXPECT_EQ(Rebuild("c" + floors + "pc" + floors + "#" + floors).removed, 2);
  const Summary last = Rebuild("c" + floors + "p " + floors + "#" + floors + "c");
  EXPECT_EQ(last.moved, 1);
  EXPECT_EQ(last.added + last.removed, 0);
  EXPECT_EQ(At(28), coin);
}

TEST_F(RebuildTest, WhatTheFilePutsInAnUneditedChunkStaysWhenAWallComesThere) {
  const auto rat = [](bool is_wall) -> Extras {
    return [=](trial::Content& content) {
      ObjectSpec spec{"rat"};
      if (is_wall) spec.patches.push_back({.type = content.types.Find("Obstacle")});
      content.Place("den", spec, {});
    };
  };
  const std::string row = std::string(12, ' ') + "c ";
  Build(row, rat(false));
  Put(At(0), 12);
  EXPECT_EQ(Rebuild(row, rat(true)), (Summary{.edited = 1, .unchanged = 1}));
}

TEST_F(RebuildTest, BoundsCanBeTakenAway) {
  Build("c");
  Rebuild("c", [](trial::Content& content) { content.plans["den"].bounds.reset(); });
  In("den", [](Dungeon& den) { EXPECT_FALSE(den.bounds()); });
}

TEST_F(RebuildTest, NewFloorGoesUnderWhoeverStandsThere) {
  Build("c");
  Visit(0);
  Rebuild("f", One({"coin"}, 0));
  EXPECT_EQ(Drawn(), "fch");
}

TEST_F(RebuildTest, PropertiesOfCellsFollowTheFile) {
  const auto cell = [](const char* glyph) -> Extras {
    return [=](trial::Content& content) {
      content.plans["den"].cells.push_back({{}, {Look(content, glyph, nullptr)}});
    };
  };
  Build(" ");
  EXPECT_EQ(Rebuild(" ", cell("a")), (Summary{.added = 1}));
  EXPECT_EQ(Rebuild(" ", cell("b")), (Summary{.edited = 1}));
  In("den", [](Dungeon& den) { EXPECT_EQ(den.Cell({}).Get<Graphic>()->glyph(), "b"); });
  EXPECT_EQ(Rebuild(" "), (Summary{.removed = 1}));
  In("den", [](Dungeon& den) { EXPECT_EQ(den.object_count(), 0); });
}

TEST_F(RebuildTest, CompactionKeepsOnlyTheLastBuild) {
  Build("c ");
  for (const char* row : {"cr", "c#", "cb"}) Rebuild(row);
  ASSERT_THAT(
      realm_.Await([&](Realm::Done done) { realm_->node.journal.Compact(std::move(done)); }),
      IsOk());
  const std::vector<Blob> blobs =
      store_->OpenReader().value()->Read(realm_->state.directory->Find("den")).value();
  std::string bytes;
  for (const Blob& blob : blobs) ASSERT_THAT(blob.Unpack(bytes), IsOk());
  proto::Commit commit;
  ASSERT_TRUE(commit.ParseFromString(bytes));
  EXPECT_EQ(commit.builds_size(), 1);
  EXPECT_EQ(Rebuild("c "), (Summary{.removed = 2, .unchanged = 1}));
}

TEST_F(RebuildTest, RefusesAStoppedDungeonAndAFileThatIsGone) {
  Build("c");
  ASSERT_THAT(Stop("den"), IsOk());
  EXPECT_THAT(Request(false).status(), Says("start it first"));
  ASSERT_THAT(Start("den"), IsOk());
  row_.clear();
  EXPECT_THAT(Request(false).status(), Says("no dungeon file"));
}

}  // namespace
}  // namespace realmkeep

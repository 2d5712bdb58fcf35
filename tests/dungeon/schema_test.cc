#include "dungeon/schema/mend.h"
#include "tests/dungeon/sandbox.h"

namespace realmkeep {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::IsEmpty;

class Schema : public SandboxTest {
 protected:
  Schema() { prototypes["orc"] = {{"Stats", "hp: 5 mana: 7 rolls: [1, 2]"}, {"Opaque", ""}}; }

  void SpawnOrc(const std::function<void(Ref<test::Stats>)>& edit) {
    Do([&] {
      id_ = core().Spawn("orc", kOrigin)->id();
      edit(orc().Get<Stats>());
    });
  }

  GameObject orc() { return core().Find(id_); }

  std::string StateOf(std::string_view property) {
    std::string text = "absent";
    Do([&] {
      if (const PropertyRef found = orc().Get(property)) text = found.state().ShortDebugString();
    });
    return text;
  }

  void RestartWithNewStats() {
    prototypes["orc"]["Stats"] = "hp: 50 mana: 70 rolls: [8, 9]";
    Restart();
  }

  ObjectId id_;
};

TEST_F(Schema, AnObjectSavesNothingThatItShares) {
  SpawnOrc([](auto stats) { stats.Edit().set_hp(5); });
  EXPECT_EQ(Saved().objects(0).patches_size(), 0);
}

TEST_F(Schema, AnEditedPrototypeReachesOnlyUnwrittenFields) {
  SpawnOrc([](auto stats) { stats.Edit().set_hp(0); });
  RestartWithNewStats();
  EXPECT_EQ(StateOf("Stats"), "hp: 0 mana: 70 rolls: 8 rolls: 9");
}

TEST_F(Schema, ANamedFieldIsAnOverrideEvenAtThePrototypesValue) {
  SpawnOrc([](auto stats) { stats.Edit(test::Stats::kHpFieldNumber).set_hp(5); });
  RestartWithNewStats();
  EXPECT_EQ(StateOf("Stats"), "hp: 5 mana: 70 rolls: 8 rolls: 9");
}

TEST_F(Schema, ListsOverrideWholeAndFieldsCanBeEmptied) {
  SpawnOrc([](auto stats) {
    stats.Edit().add_rolls(3);
    stats.Edit().clear_mana();
  });
  RestartWithNewStats();
  EXPECT_EQ(StateOf("Stats"), "hp: 50 rolls: 1 rolls: 2 rolls: 3");
}

TEST_F(Schema, PatchesMergeFieldByFieldUntilATombstone) {
  const PropertyType& type = *core().catalog->types().Find("Stats");
  test::Stats state;
  state.set_hp(1);
  state.set_mana(2);
  std::vector<Patch> patches = {Patch::Of(type, state, FieldBit(1) | FieldBit(2))};
  state.set_mana(0);
  MergePatch(patches, Patch::Of(type, state, FieldBit(2)));
  EXPECT_EQ(patches.at(0).Over("")->ShortDebugString(), "hp: 1 mana: 0");
  MergePatch(patches, Patch::Tombstone(type));
  EXPECT_EQ(patches, std::vector{Patch::Tombstone(type)});
}

TEST_F(Schema, ARemovedPropertyStaysRemoved) {
  SpawnOrc([](auto stats) { stats.Remove(); });
  RestartWithNewStats();
  EXPECT_EQ(StateOf("Stats"), "absent");
  EXPECT_EQ(StateOf("Opaque"), "");
}

TEST_F(Schema, NumbersStayAndTheRevisionRisesOnlyWithAChange) {
  const std::shared_ptr<const Catalog> before = core().catalog;
  Restart();
  EXPECT_EQ(core().catalog->revision(), before->revision());
  Define("Aardvark");
  prototypes["ant"] = {};
  Restart();
  const Catalog& after = *core().catalog;
  EXPECT_GT(after.revision(), before->revision());
  EXPECT_EQ(after.types().Find("Stats")->number, before->types().Find("Stats")->number);
  EXPECT_EQ(after.Find("orc").value()->number, before->Find("orc").value()->number);
}

TEST_F(Schema, ARetiredPrototypeServesItsObjectsButSpawnsNoMore) {
  SpawnOrc([](auto stats) { stats.Edit().set_hp(1); });
  prototypes.clear();
  Restart();
  EXPECT_EQ(StateOf("Stats"), "hp: 1 mana: 7 rolls: 1 rolls: 2");
  Do([&] { EXPECT_FALSE(core().Spawn("orc", kOrigin).ok()); });
}

TEST_F(Schema, RunTimeFieldsAreSavedByNameAndHaveVisibility) {
  Define("Bell").fields = {{"rings", int64_t{0}}};
  SpawnOrc([&](auto) {
    EXPECT_OK(orc().Add("Bell"));
    Message& bell = orc().Get("Bell").EditFields(0);
    bell.GetReflection()->SetInt64(&bell, bell.GetDescriptor()->FindFieldByName("rings"), 3);
  });
  Define("Bell").fields = {{"secret", int64_t{0}, Visibility::kServer},
                           {"rings", int64_t{0}, Visibility::kOwner}};
  Restart();
  EXPECT_EQ(StateOf("Bell"), "rings: 3");
  const PropertyType& bell = *core().catalog->types().Find("Bell");
  EXPECT_EQ(bell.VisibleTo(Visibility::kEveryone), 0);
  EXPECT_EQ(bell.VisibleTo(Visibility::kOwner), FieldBit(1));
  EXPECT_EQ(bell.VisibleTo(Visibility::kServer), FieldBit(1) | FieldBit(2));
}

TEST_F(Schema, APropertyWithoutCodeIsKeptInertWithItsTimers) {
  Note<TimerFired>("Stats", kOwnObject, "fired");
  SpawnOrc([](auto stats) {
    stats.Edit().set_hp(1);
    stats.After(1s);
  });
  const auto code = std::exchange(properties, {});
  prototypes.clear();
  Restart();
  Do([&] { EXPECT_TRUE(orc().Move(At(1))); });
  EXPECT_EQ(core().timers.next_due(), kNever);
  const uint32_t revision = core().catalog->revision();
  Restart();
  EXPECT_EQ(core().catalog->revision(), revision);

  properties = code;
  Restart();
  RunFor(1s);
  EXPECT_THAT(heard, ElementsAre("fired"));
  EXPECT_EQ(StateOf("Stats"), "hp: 1 mana: 7 rolls: 1 rolls: 2");
}

TEST_F(Schema, PrototypeEditsRaiseAddedOrEditedOnce) {
  for (const std::string name : {"Bell", "Opaque", "Stats"}) {
    Note<Added>(name, kOwnObject, name + " added");
    Note<Edited>(name, kOwnObject, name + " edited");
  }
  SpawnOrc([](auto) {});
  EXPECT_THAT(TakeHeard(), ElementsAre("Opaque added", "Stats added"));
  prototypes["orc"]["Bell"] = "";
  RestartWithNewStats();
  EXPECT_THAT(TakeHeard(), ElementsAre("Bell added", "Stats edited"));
  Restart();
  EXPECT_THAT(heard, IsEmpty());
}

TEST_F(Schema, InvalidUtf8IsMendedBeforeItIsSaved) {
  SpawnOrc([](auto stats) {
    stats.Edit().set_title("a\xFF");
    stats.Edit().mutable_inner()->add_tags("\xC3");
    (*stats.Edit().mutable_notes())["\x80"] = "é\x80";
  });
  Restart();
  Do([&] {
    const auto stats = orc().Get<Stats>();
    EXPECT_EQ(stats->title(), "a\uFFFD");
    EXPECT_EQ(stats->inner().tags(0), "\uFFFD");
    EXPECT_EQ(stats->notes().at("\uFFFD"), "é\uFFFD");
  });
}

TEST_F(Schema, StateNestedTooDeepToParseIsCutShort) {
  SpawnOrc([](auto stats) {
    test::Stats* level = &stats.Edit();
    for (int i = 0; i < 150; ++i) level = level->mutable_inner();
  });
  Restart();
  Do([&] {
    int depth = 0;
    for (const auto* level = &*orc().Get<Stats>(); level->has_inner(); ++depth) {
      level = &level->inner();
    }
    EXPECT_EQ(depth, limits::kMaxStateNesting);
  });
}

}  // namespace
}  // namespace realmkeep

#include "realm/directory/directory_cache.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

namespace realmkeep {
namespace {

class DirectoryCacheTest : public testing::Test {
 protected:
  struct Reader final : Strand {
    absl::Status Start(std::unique_ptr<Actor> /*actor*/) override { return absl::OkStatus(); }
    void Wake() override { ++wakes; }

    int wakes = 0;
  };

  static constexpr DungeonId kHome{1}, kCave{2}, kHall{3};

  std::vector<DirectoryRow> In(DungeonId dungeon) const { return {{sword_, dungeon}}; }
  void SweepTwice(bool is_native) {
    for (int round = 0; round < 2; ++round) cache_.Sweep([&](DungeonId) { return is_native; });
  }

  const ObjectId sword_ = ObjectId::Mint(kHome, 1, 1);
  const std::shared_ptr<Reader> reader_ = std::make_shared<Reader>();
  DirectoryCache cache_{reader_, 1};
};

TEST_F(DirectoryCacheTest, ManyMissesAskForARowOnce) {
  const uint64_t doubt = cache_.Refresh(sword_);
  cache_.Refresh(sword_);
  EXPECT_EQ(reader_->wakes, 1);
  EXPECT_FALSE(cache_.IsFresh(sword_, doubt));

  const DirectoryCache::Reading reading = cache_.TakeWanted();
  EXPECT_THAT(reading.objects, testing::ElementsAre(sword_));
  cache_.Learn(In(kCave), reading.mark);
  EXPECT_EQ(cache_.EntryOf(sword_), kCave);
  EXPECT_TRUE(cache_.IsFresh(sword_, doubt));
}

TEST_F(DirectoryCacheTest, ReadingThatBeganBeforeADoubtDoesNotSettleIt) {
  const uint64_t began = cache_.Mark();
  const uint64_t doubt = cache_.Refresh(sword_);
  cache_.Learn(In(kCave), began);
  EXPECT_FALSE(cache_.IsFresh(sword_, doubt));
}

TEST_F(DirectoryCacheTest, RowNeverUndoesAChangeThatItMayNotHaveSeen) {
  cache_.Point(sword_, kHall);
  cache_.Learn(In(kCave), cache_.Mark());
  EXPECT_EQ(cache_.EntryOf(sword_), kHall);

  const uint64_t before_the_save = cache_.Mark();
  cache_.OnSaved(In(kHall));
  cache_.Learn(In(kCave), before_the_save);
  EXPECT_EQ(cache_.EntryOf(sword_), kHall);

  cache_.Learn(In(kCave), cache_.Mark());
  EXPECT_EQ(cache_.EntryOf(sword_), kCave);
}

TEST_F(DirectoryCacheTest, AdoptionVoidsTheReadingsUnderWay) {
  const uint64_t began = cache_.Mark();
  cache_.Adopt(In(kHall), cache_.Mark());
  cache_.Learn(In(DungeonId::kNone), began);
  EXPECT_EQ(cache_.EntryOf(sword_), kHall);
}

TEST_F(DirectoryCacheTest, SweepKeepsWhatIsUnsavedOrWasBornHere) {
  cache_.Point(sword_, kHall);
  SweepTwice(/*is_native=*/false);
  EXPECT_EQ(cache_.EntryOf(sword_), kHall);

  cache_.OnSaved(In(kHall));
  SweepTwice(/*is_native=*/true);
  EXPECT_EQ(cache_.EntryOf(sword_), kHall);

  SweepTwice(/*is_native=*/false);
  EXPECT_EQ(cache_.EntryOf(sword_), DungeonId::kNone);
}

}  // namespace
}  // namespace realmkeep

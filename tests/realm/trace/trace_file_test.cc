#include "realm/trace/trace_file.h"

#include <gmock/gmock.h>

#include "realm/trial/rig.h"

namespace realmkeep::trace {
namespace {

using testing::ElementsAre;

constexpr int64_t kDayMs = 86'400'000;

TEST(TraceFileTest, KeepsAnEntryForItsDaysAndNoLonger) {
  const trial::ScratchFolder world;
  create_directories(FileOf(world.path()).parent_path());
  const ObjectId sword = ObjectId::Mint(DungeonId{1}, 1, 1);
  const auto archive = FileArchiveOf(world.path());
  for (const int64_t day : {100, 101, 102}) {
    ASSERT_TRUE(archive->Add({{day * kDayMs, "town", TraceEvent{.traced = {sword}}}}, 0).ok());
  }
  const auto days_left_at = [&](int64_t unix_ms) {
    EXPECT_TRUE(archive->Prune({.days = 30, .entries = 1000}, unix_ms).ok());
    const auto entries = archive->Read(sword);
    std::vector<int64_t> days;
    for (const Entry& entry : entries.value()) days.push_back(entry.unix_ms / kDayMs);
    return days;
  };

  EXPECT_THAT(days_left_at(130 * kDayMs), ElementsAre(100, 101, 102));
  EXPECT_THAT(days_left_at(130 * kDayMs + 1), ElementsAre(101, 102));
  EXPECT_THAT(days_left_at(133 * kDayMs), ElementsAre());
}

}  // namespace
}  // namespace realmkeep::trace

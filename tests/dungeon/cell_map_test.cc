#include "dungeon/objects/cell_map.h"

#include <gtest/gtest.h>

#include <map>

#include "base/random.h"

namespace realmkeep {
namespace {

TEST(CellMapTest, AgreesWithAMapWhileChunksComeCollideAndGo) {
  Random random(1);
  const auto coordinate = [&] { return (static_cast<int32_t>(random.Below(12)) - 6) * 1021; };
  CellMap cells;
  std::map<Position, uint32_t> expected;
  for (uint32_t step = 0; step < 20'000; ++step) {
    const Position at{coordinate() + static_cast<int32_t>(random.Below(2)), coordinate(),
                      coordinate()};
    const auto known = expected.find(at);
    if (known == expected.end()) {
      ASSERT_EQ(cells.Find(at), nullptr);
      ASSERT_EQ(cells.Insert(at, step), nullptr);
      expected[at] = step;
    } else {
      ASSERT_EQ(*cells.Insert(at, step), known->second);
      cells.Erase(at);
      expected.erase(known);
    }
  }
  for (const auto& [at, value] : expected) {
    ASSERT_EQ(*cells.Find(at), value);
    cells.Erase(at);
  }
  EXPECT_TRUE(cells.empty());
}

}  // namespace
}  // namespace realmkeep

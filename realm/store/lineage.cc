// A dungeon's random state begins at a number that chance picks, and only ever moves by equal
// strides. So two saves of one dungeon are few strides apart, and two dungeons about 2^62. That is
// an identity which every save has, whatever release wrote it and whatever its world is called.

#include "realm/store/lineage.h"

#include <algorithm>

#include "base/random.h"

namespace realmkeep {
namespace {

// More draws than a dungeon makes in five years, at 100,000 a second. Strangers come this near once
// in 500,000 times, and each further comparison adds as much.
constexpr uint64_t kMostStrides = uint64_t{1} << 44;
constexpr int kMostComparisons = 16;

constexpr uint64_t kStride = [] {
  Random random(0);
  random.Next();
  return random.state();
}();

// Modulo 2^64, by Newton's method, in which each round doubles the bits that are right.
constexpr uint64_t kInverseOfStride = [] {
  uint64_t inverse = kStride;
  while (inverse * kStride != 1) inverse *= 2 - inverse * kStride;
  return inverse;
}();

uint64_t StridesBetween(uint64_t a, uint64_t b) {
  return std::min((a - b) * kInverseOfStride, (b - a) * kInverseOfStride);
}

}  // namespace

// One match is enough: after a restore, later dungeons take ids that others have had.
Kinship KinshipOf(const SavedRealm& a, const SavedRealm& b) {
  int strangers = 0;
  for (const proto::DungeonRecord* record : a.Dungeons()) {
    const absl::StatusOr<SavedDungeon> in_b = b.Read(IdOf(*record));
    if (!in_b.ok()) continue;
    const absl::StatusOr<SavedDungeon> in_a = a.Read(IdOf(*record));
    if (!in_a.ok()) continue;
    if (StridesBetween((*in_a)->random_state(), (*in_b)->random_state()) <= kMostStrides) {
      return Kinship::kSame;
    }
    if (++strangers == kMostComparisons) break;
  }
  return strangers > 0 ? Kinship::kUnrelated : Kinship::kUnknown;
}

}  // namespace realmkeep

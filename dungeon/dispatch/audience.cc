#include "dungeon/dispatch/audience.h"

#include <absl/container/inlined_vector.h>

#include <algorithm>
#include <cstdlib>
#include <utility>

namespace realmkeep {
namespace {

// Calls `visit(key, cells)` for each chunk that holds cells within `range` of the rectangle with
// the corners `a` and `b`, on the level of `a`, in the order of their keys.
template <class Visit>
void ForEachChunkNear(const Position& a, const Position& b, int range, Visit visit) {
  const int32_t west = std::min(a.x, b.x) - range, east = std::max(a.x, b.x) + range;
  const int32_t north = std::min(a.y, b.y) - range, south = std::max(a.y, b.y) + range;
  const ChunkKey across = (east >> kChunkShift) - (west >> kChunkShift);
  const ChunkKey last_row = ChunkOf({west, south, a.z});
  const CellSet western = ColumnsFrom(west), eastern = ColumnsUpTo(east);
  ChunkKey row = ChunkOf({west, north, a.z});
  for (CellSet rows = RowsFrom(north); row <= last_row; row += kChunkSouth, rows = kAllCells) {
    rows &= row == last_row ? RowsUpTo(south) : kAllCells;
    CellSet cells = rows & western;
    for (ChunkKey key = row; key < row + across; ++key, cells = rows) visit(key, cells);
    visit(row + across, cells & eastern);
  }
}

}  // namespace

void Hearers::Grow(size_t count) {
  const size_t used = size();
  std::vector<Subscriber> larger(2 * (used + count));
  std::copy(begin_, end_, larger.begin());
  many_ = std::move(larger);
  begin_ = many_.data();
  end_ = begin_ + used;
  limit_ = begin_ + many_.size();
}

void Audience::JoinCrowd(Subscriber newcomer, const Position& at) {
  CellMap::Value* const entry = cells_.Find(at);
  if (entry == nullptr || Subscriber(*entry).rank() != kCrowd) {
    if (free_crowds_.empty()) free_crowds_.push_back(crowd_count_++);
    const Subscriber stand_in(free_crowds_.back(), kCrowd);
    free_crowds_.pop_back();
    if (entry == nullptr) {
      cells_.Insert(at, stand_in.bits());
    } else {
      const Subscriber first(std::exchange(*entry, stand_in.bits()));
      crowds_.insert({stand_in.slot(), first});
    }
  }
  crowds_.insert({Subscriber(*cells_.Find(at)).slot(), newcomer});
}

bool Audience::Leave(Subscriber entry, Subscriber leaver) {
  if (entry.rank() != kCrowd) return true;
  crowds_.erase({entry.slot(), leaver});
  const auto other = crowds_.lower_bound({entry.slot()});
  if (other != crowds_.end() && other->crowd == entry.slot()) return false;
  free_crowds_.push_back(entry.slot());
  return true;
}

[[gnu::always_inline]] inline void Audience::GatherIn(ChunkKey chunk, CellSet cells,
                                                      Hearers& out) const {
  out.EndAt(cells_.Collect(chunk, cells, out.RoomFor(kChunkCells + 1)));
}

void Audience::Gather(const Position& a, const Position& b, int range, Hearers& out) const {
  const size_t first = out.size();
  // After a straight step, what is near either cell is one rectangle.
  if (a.z == b.z && std::abs(a.x - b.x) + std::abs(a.y - b.y) <= 1) {
    ForEachChunkNear(a, b, range, [&](ChunkKey key, CellSet cells) { GatherIn(key, cells, out); });
  } else {
    GatherApart(a, b, range, out);
  }
  if (!crowds_.empty()) ExpandCrowds(first, out);
}

void Audience::Prefetch(const Position& at, int range) const {
  ForEachChunkNear(at, at, range,
                   [&](ChunkKey key, CellSet cells) { cells_.Prefetch(key, cells); });
}

void Audience::ExpandCrowds(size_t first, Hearers& out) const {
  const auto push = [&](Subscriber subscriber) {
    Subscriber* const room = out.RoomFor(1);
    *room = subscriber;
    out.EndAt(room + 1);
  };
  Subscriber* const crowd =
      std::ranges::find(out.begin() + first, out.end(), kCrowd, &Subscriber::rank);
  const absl::InlinedVector<Subscriber, 16> rest(crowd, out.end());
  out.EndAt(crowd);
  for (const Subscriber entry : rest) {
    if (entry.rank() != kCrowd) {
      push(entry);
      continue;
    }
    for (auto member = crowds_.lower_bound({entry.slot()});
         member != crowds_.end() && member->crowd == entry.slot(); ++member) {
      push(member->subscriber);
    }
  }
}

void Audience::GatherApart(const Position& a, const Position& b, int range, Hearers& out) const {
  absl::InlinedVector<std::pair<ChunkKey, CellSet>, 8> parts;
  for (const Position& centre : {a, b}) {
    ForEachChunkNear(centre, centre, range,
                     [&](ChunkKey key, CellSet cells) { parts.emplace_back(key, cells); });
  }
  std::ranges::sort(parts);
  for (auto part = parts.begin(); part != parts.end(); ++part) {
    if (part + 1 != parts.end() && part[1].first == part->first) {
      part[1].second |= part->second;
    } else {
      GatherIn(part->first, part->second, out);
    }
  }
}

}  // namespace realmkeep

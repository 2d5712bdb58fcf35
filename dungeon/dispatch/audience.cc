#include "dungeon/dispatch/audience.h"

#include <absl/container/inlined_vector.h>

#include <algorithm>
#include <utility>

namespace realmkeep {
namespace {

// Calls `visit(key, cells)` for each chunk that holds cells of `area`, in the order of their keys.
template <class Visit>
[[gnu::always_inline]] inline void ForEachChunkIn(const Bounds& area, int32_t level, Visit visit) {
  const auto [west, north, east, south] = area;
  const ChunkKey across = (east >> kChunkShift) - (west >> kChunkShift);
  const CellSet western = ColumnsFrom(west), eastern = ColumnsUpTo(east);
  ChunkKey row = ChunkOf({west, north, level});
  CellSet rows = RowsFrom(north);
  for (int down = (south >> kChunkShift) - (north >> kChunkShift); down >= 0; --down) {
    if (down == 0) rows &= RowsUpTo(south);
    CellSet cells = rows & western;
    ChunkKey key = row;
    for (; key != row + across; ++key, cells = rows) visit(key, cells);
    visit(key, cells & eastern);
    row += kChunkSouth;
    rows = kAllCells;
  }
}

Bounds Around(const Position& at, int range) {
  return {at.x - range, at.y - range, at.x + range, at.y + range};
}

}  // namespace

[[gnu::cold, gnu::noinline]] Subscriber* Hearers::Grow(Subscriber* end) {
  const size_t used = end - begin_;
  auto larger = std::make_unique_for_overwrite<Subscriber[]>(2 * used + kChunkCells + 1);
  std::copy(begin_, end, larger.get());
  many_ = std::move(larger);
  begin_ = many_.get();
  last_roomy_ = begin_ + 2 * used;
  return end_ = begin_ + used;
}

// In this order, a lone subscriber does not free its chunk only to make it again.
[[gnu::noinline]] void Audience::Rejoin(Subscriber subscriber, const Position& from,
                                        const Position& to) {
  Add(subscriber, to);
  Remove(subscriber, from);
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

void Audience::GatherIn(const Bounds& area, int32_t level, Hearers& out) const {
  Subscriber* end = out.end();
  ForEachChunkIn(area, level, [&](ChunkKey key, CellSet cells) {
    end = cells_.Collect(key, cells, out.MakeRoom(end));
  });
  out.EndAt(end);
}

void Audience::Prefetch(const Position& at, int range) const {
  ForEachChunkIn(Around(at, range), at.z,
                 [&](ChunkKey key, CellSet cells) { cells_.Prefetch(key, cells); });
}

void Audience::ExpandCrowds(size_t first, Hearers& out) const {
  const auto push = [&](Subscriber subscriber) {
    Subscriber* const room = out.MakeRoom(out.end());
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
    ForEachChunkIn(Around(centre, range), centre.z,
                   [&](ChunkKey key, CellSet cells) { parts.emplace_back(key, cells); });
  }
  std::ranges::sort(parts);
  for (auto part = parts.begin(); part != parts.end(); ++part) {
    if (part + 1 != parts.end() && part[1].first == part->first) {
      part[1].second |= part->second;
    } else {
      out.EndAt(cells_.Collect(part->first, part->second, out.MakeRoom(out.end())));
    }
  }
}

}  // namespace realmkeep

#pragma once

#include <absl/container/btree_set.h>

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <memory>
#include <tuple>
#include <vector>

#include "dungeon/objects/cell_map.h"
#include "dungeon/objects/object_table.h"

namespace realmkeep {

using internal::Subscriber;

// Those who are to hear one event. It belongs on the stack, and allocates only for a great many.
class Hearers {
 public:
  Hearers() = default;
  Hearers(const Hearers&) = delete;
  Hearers& operator=(const Hearers&) = delete;

  // To append, write on from `end()`, and say in the end how far that went. On the way, this makes
  // room for all the cells of a chunk, and returns where the list now ends.
  Subscriber* MakeRoom(Subscriber* end) { return end <= last_roomy_ ? end : Grow(end); }
  void EndAt(Subscriber* end) { end_ = end; }

  void Terminate() { *end_ = Subscriber::End(); }

  Subscriber* begin() const { return begin_; }
  Subscriber* end() const { return end_; }
  size_t size() const { return end_ - begin_; }

 private:
  Subscriber* Grow(Subscriber* end);

  Subscriber few_[2 * kChunkCells + 1];
  std::unique_ptr<Subscriber[]> many_;
  Subscriber* begin_ = few_;
  Subscriber* end_ = few_;
  Subscriber* last_roomy_ = few_ + kChunkCells;
};

// The subscribers to one event that have one range, by the cell on which they listen.
class Audience {
 public:
  void Add(Subscriber subscriber, const Position& at) {
    const bool fits = subscriber.bits() <= UINT32_MAX;
    if (!fits || cells_.Insert(at, subscriber.bits()) != nullptr) JoinCrowd(subscriber, at);
  }

  void Remove(Subscriber subscriber, const Position& at) {
    if (crowds_.empty() || Leave(Subscriber(*cells_.Find(at)), subscriber)) cells_.Erase(at);
  }

  void Move(Subscriber subscriber, const Stride& stride) {
    if (!crowds_.empty() || !cells_.Shift(stride)) Rejoin(subscriber, stride.from, stride.to);
  }

  // Appends those within `range` of `a` or `b`, once each: by chunk, by cell, by slot and then
  // by rank. There must be some.
  [[gnu::always_inline]] void Gather(const Position& a, const Position& b, int range,
                                     Hearers& out) const {
    const size_t first = out.size();
    // After a straight step, what is near either cell is one rectangle.
    if (&a == &b) {
      GatherIn({a.x - range, a.y - range, a.x + range, a.y + range}, a.z, out);
    } else if (a.z == b.z && std::abs(a.x - b.x) + std::abs(a.y - b.y) <= 1) {
      GatherIn({std::min(a.x, b.x) - range, std::min(a.y, b.y) - range, std::max(a.x, b.x) + range,
                std::max(a.y, b.y) + range},
               a.z, out);
    } else {
      GatherApart(a, b, range, out);
    }
    if (!crowds_.empty()) ExpandCrowds(first, out);
  }

  // Starts to fetch what Gather will read.
  void Prefetch(const Position& at, int range) const;

  bool empty() const { return cells_.empty(); }

 private:
  // Subscribers that share a cell, or do not fit in 32 bits, form a crowd. Their cell holds a
  // stand-in of this rank, with the crowd's number for a slot.
  static constexpr uint32_t kCrowd = 0;

  struct Member {
    auto Key() const { return std::tuple(crowd, subscriber.slot(), subscriber.rank()); }
    bool operator<(const Member& other) const { return Key() < other.Key(); }

    uint32_t crowd;
    Subscriber subscriber{0};
  };

  void Rejoin(Subscriber subscriber, const Position& from, const Position& to);
  void JoinCrowd(Subscriber newcomer, const Position& at);
  // Whether the cell has none left.
  bool Leave(Subscriber entry, Subscriber leaver);
  void GatherIn(const Bounds& area, int32_t level, Hearers& out) const;
  void GatherApart(const Position& a, const Position& b, int range, Hearers& out) const;
  void ExpandCrowds(size_t first, Hearers& out) const;

  CellMap cells_;
  // A tree, so that thousands on one cell are not quadratic.
  absl::btree_set<Member> crowds_;
  std::vector<uint32_t> free_crowds_;
  uint32_t crowd_count_ = 0;
};

}  // namespace realmkeep

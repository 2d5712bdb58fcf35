#pragma once

#include <absl/container/btree_set.h>

#include <cstdint>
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

  // Where to write up to `count` more. EndAt then says how far that went.
  Subscriber* RoomFor(size_t count) {
    if (end_ + count > limit_) [[unlikely]]
      Grow(count);
    return end_;
  }
  void EndAt(Subscriber* end) { end_ = end; }

  Subscriber* begin() const { return begin_; }
  Subscriber* end() const { return end_; }
  size_t size() const { return end_ - begin_; }

 private:
  void Grow(size_t count);

  Subscriber few_[2 * kChunkCells];
  std::vector<Subscriber> many_;
  Subscriber* begin_ = few_;
  Subscriber* end_ = few_;
  Subscriber* limit_ = std::end(few_);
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

  // Appends those within `range` of `a` or `b`, once each: by chunk, by cell, by slot and then
  // by rank. There must be some.
  void Gather(const Position& a, const Position& b, int range, Hearers& out) const;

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

  void JoinCrowd(Subscriber newcomer, const Position& at);
  // Whether the cell has none left.
  bool Leave(Subscriber entry, Subscriber leaver);
  void GatherIn(ChunkKey chunk, CellSet cells, Hearers& out) const;
  void GatherApart(const Position& a, const Position& b, int range, Hearers& out) const;
  void ExpandCrowds(size_t first, Hearers& out) const;

  CellMap cells_;
  // A tree, so that thousands on one cell are not quadratic.
  absl::btree_set<Member> crowds_;
  std::vector<uint32_t> free_crowds_;
  uint32_t crowd_count_ = 0;
};

}  // namespace realmkeep

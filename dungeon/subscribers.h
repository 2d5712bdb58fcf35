#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstdint>
#include <span>
#include <vector>

#include "dungeon/chunk.h"
#include "dungeon/object_table.h"

namespace realmkeep {

// One handler of one object.
struct Subscriber {
  Slot slot;
  PropertyType::SubscriptionIndex subscription;
  // CellInChunk of where it listens.
  uint8_t cell;
};

// The subscribers that nested events have gathered, innermost on top. Unlike a vector it can be
// written past its end, so that gathering needs no branch for each candidate.
class SubscriberStack {
 public:
  Subscriber* RoomFor(size_t count) {
    if (size_ + count > storage_.size()) storage_.resize(2 * (size_ + count));
    return storage_.data() + size_;
  }
  void GrowTo(const Subscriber* end) { size_ = end - storage_.data(); }
  void ShrinkTo(size_t size) { size_ = size; }

  size_t size() const { return size_; }
  Subscriber operator[](size_t index) const { return storage_[index]; }

 private:
  std::vector<Subscriber> storage_;
  size_t size_ = 0;
};

// Who hears which event where. Each event and range has its own lists by chunk, so an event looks
// at nothing but its own subscribers, and one with a long range makes no others dearer.
class Subscribers {
 public:
  explicit Subscribers(std::span<const Subscription> subscriptions);

  void Add(Slot slot, const PropertyType& type, Position at);
  void Remove(Slot slot, const PropertyType& type, Position at);
  void Move(Slot slot, const PropertyType& type, Position from, Position to);

  // Pushes each subscriber that has `a` or `b` within its range, once. They come by range, shortest
  // first; then in the order of their chunks; then by slot; then by the property's name.
  void Gather(EventId event, Position a, Position b, SubscriberStack& out) const;

  // While this stands still, all who were gathered are still subscribed.
  uint64_t removals() const { return removals_; }

 private:
  // Sorted by slot and subscription.
  using List = std::vector<Subscriber>;

  // The subscribers to one event that have one range.
  struct Band {
    EventId event;
    int range;
    absl::flat_hash_map<ChunkKey, List, ChunkHash> lists;
  };

  static void Insert(Band& band, Subscriber subscriber, Position at);
  static void Erase(Band& band, Subscriber subscriber, Position at);
  static void GatherBand(const Band& band, Position a, Position b, SubscriberStack& out);

  // Sorted by event, then in the order of dispatch.
  std::vector<Band> bands_;
  // By subscription, an index into bands_.
  std::vector<uint16_t> band_of_;
  // The bands of an event run from first_band_[event] to first_band_[event + 1].
  std::vector<uint16_t> first_band_;
  uint64_t removals_ = 0;
};

}  // namespace realmkeep

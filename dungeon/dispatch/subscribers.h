#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "dungeon/dispatch/audience.h"

namespace realmkeep {

// Who hears which event where. Each event and range has an audience of its own, so an event looks
// at nothing but its own subscribers, and one with a long range makes no others dearer. An
// audience is made on first use, so a dungeon pays nothing for properties that it never has.
class Subscribers {
 public:
  explicit Subscribers(std::span<const Subscription> subscriptions)
      : subscriptions_(subscriptions) {}

  void Add(Slot slot, const PropertyType& type, const Position& at);
  void Remove(Slot slot, const PropertyType& type, const Position& at);

  void Move(Slot slot, const PropertyType& type, const Stride& stride) {
    for (const auto subscription : type.subscriptions) {
      const auto [band, rank] = entries_[subscription];
      if (band->range != kWholeDungeon) band->audience.Move({slot, rank}, stride);
    }
  }

  // Appends each subscriber that has the source `a` or the destination `b` within its range, once.
  // They come by range, shortest first; then by chunk and cell; then by slot; then by the
  // property's name.
  [[gnu::always_inline]] void Gather(EventId event, const Position& a, const Position& b,
                                     Hearers& out) const {
    if (event >= topic_count_) return;
    for (const auto& [range, audience] : topics_[event].bands) {
      if (audience.empty()) continue;
      if (range >= 0) [[likely]] {
        audience.Gather(a, b, range, out);
      } else {
        const Position& cell = range == kWholeDungeon ? kEverywhere : b;
        audience.Gather(cell, cell, 0, out);
      }
    }
  }

  // Starts to fetch what gathering for this event will read.
  void Prefetch(EventId event, const Position& at) const {
    if (event >= topic_count_) return;
    for (const auto& [range, audience] : topics_[event].bands) {
      if (range > 0 && !audience.empty()) audience.Prefetch(at, range);
    }
  }

  // By rank, for an event that has subscribers.
  const Subscription* SubscriptionsTo(EventId event) const { return topics_[event].by_rank.data(); }

 private:
  // Those who hear the whole dungeon are all kept as if on this cell.
  static constexpr Position kEverywhere{};

  struct Band {
    int range;
    Audience audience;
  };

  // All of one event. Its bands are in the order of dispatch.
  struct Topic {
    std::vector<Band> bands;
    std::vector<Subscription> by_rank;
  };

  struct Entry {
    Band* band = nullptr;
    uint32_t rank = 0;
  };

  void MakeEntry(size_t subscription);

  std::span<const Subscription> subscriptions_;
  // By event.
  std::vector<Topic> topics_;
  EventId topic_count_ = 0;
  // By subscription.
  std::vector<Entry> entries_;
};

}  // namespace realmkeep

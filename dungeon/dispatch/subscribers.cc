#include "dungeon/dispatch/subscribers.h"

#include <algorithm>
#include <climits>

namespace realmkeep {

void Subscribers::MakeEntry(size_t subscription) {
  const Handler& handler = *subscriptions_[subscription].handler;
  if (handler.event >= topic_count_) topics_.resize(topic_count_ = handler.event + 1);
  auto& [bands, by_rank] = topics_[handler.event];
  // All at once, as an event that is under way holds on to it.
  if (by_rank.empty()) {
    by_rank.emplace_back();
    for (const Subscription& other : subscriptions_) {
      if (other.handler->event == handler.event) by_rank.push_back(other);
    }
  }
  const auto reach = [](int range) { return range == kWholeDungeon ? INT_MAX : range; };
  const auto seek = [&](int range) {
    return std::ranges::find_if(
        bands, [&](const Band& band) { return reach(band.range) >= reach(range); });
  };
  if (const auto band = seek(handler.range); band == bands.end() || band->range != handler.range) {
    bands.insert(band, {handler.range});
  }

  // The event's other bands may have moved.
  if (subscription >= entries_.size()) entries_.resize(subscription + 1);
  uint32_t rank = 0;
  for (size_t i = 0; i < entries_.size(); ++i) {
    const Handler& other = *subscriptions_[i].handler;
    if (other.event != handler.event) continue;
    ++rank;
    if (i == subscription || entries_[i].band != nullptr) entries_[i] = {&*seek(other.range), rank};
  }
}

void Subscribers::Add(Slot slot, const PropertyType& type, const Position& at) {
  for (const auto subscription : type.subscriptions) {
    if (subscription >= entries_.size() || entries_[subscription].band == nullptr)
      MakeEntry(subscription);
    const auto [band, rank] = entries_[subscription];
    band->audience.Add({slot, rank}, band->range == kWholeDungeon ? kEverywhere : at);
  }
}

void Subscribers::Remove(Slot slot, const PropertyType& type, const Position& at) {
  for (const auto subscription : type.subscriptions) {
    const auto [band, rank] = entries_[subscription];
    band->audience.Remove({slot, rank}, band->range == kWholeDungeon ? kEverywhere : at);
  }
}

}  // namespace realmkeep

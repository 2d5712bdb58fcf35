#include "dungeon/subscribers.h"

#include <algorithm>
#include <climits>

namespace realmkeep {

Subscribers::Subscribers(std::span<const Subscription> subscriptions) {
  const auto reach = [](int range) { return range == kWholeDungeon ? INT_MAX : range; };
  const auto seek = [&](std::vector<Band>& bands, int range) {
    return std::ranges::find_if(
        bands, [&](const Band& band) { return reach(band.range) >= reach(range); });
  };
  for (const auto [type, handler] : subscriptions) {
    if (handler->event >= topics_.size()) topics_.resize(handler->event + 1);
    std::vector<Band>& bands = topics_[handler->event].bands;
    const auto band = seek(bands, handler->range);
    if (band == bands.end() || band->range != handler->range) bands.insert(band, {handler->range});
  }
  for (const Subscription& subscription : subscriptions) {
    auto& [bands, by_rank] = topics_[subscription.handler->event];
    if (by_rank.empty()) by_rank.emplace_back();
    seats_.push_back(
        {&*seek(bands, subscription.handler->range), static_cast<uint32_t>(by_rank.size())});
    by_rank.push_back(subscription);
  }
}

void Subscribers::Add(Slot slot, const PropertyType& type, const Position& at) {
  for (const auto subscription : type.subscriptions) {
    const auto [band, rank] = seats_[subscription];
    band->audience.Add({slot, rank}, band->range == kWholeDungeon ? kEverywhere : at);
  }
}

void Subscribers::Remove(Slot slot, const PropertyType& type, const Position& at) {
  for (const auto subscription : type.subscriptions) {
    const auto [band, rank] = seats_[subscription];
    band->audience.Remove({slot, rank}, band->range == kWholeDungeon ? kEverywhere : at);
  }
}

}  // namespace realmkeep

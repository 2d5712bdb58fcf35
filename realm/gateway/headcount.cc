#include "realm/gateway/headcount.h"

#include <algorithm>

#include "base/limits.h"

namespace realmkeep::gateway {

Headcount::Room Headcount::Tally::RoomUnder(int64_t limit) const {
  if (sockets - limit >= limits::kSpareConnections) return Room::kNone;
  return places < limit ? Room::kToStay : Room::kToBeTurnedAway;
}

Headcount::Room Headcount::OnCall(const std::string& host) {
  const auto known = by_host_.find(host);
  const Tally of_host = known != by_host_.end() ? known->second : Tally();
  const Room room = std::max(all_.RoomUnder(most_), of_host.RoomUnder(most_per_host_));
  if (room == Room::kNone) return room;
  for (Tally* const tally : {&all_, &by_host_[host]}) {
    ++tally->places;
    ++tally->sockets;
  }
  return room;
}

void Headcount::OnOver(const std::string& host) {
  --all_.places;
  --by_host_.at(host).places;
}

void Headcount::OnClosed(const std::string& host) {
  --all_.sockets;
  if (--by_host_.at(host).sockets == 0) by_host_.erase(host);
}

}  // namespace realmkeep::gateway

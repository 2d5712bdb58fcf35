#pragma once

// Gifts that wait for a player's consent, where the world's manners ask for that. An offer holds
// nothing: the things stay with the giver, who may still do anything with them. No part of the API.

#include <absl/status/status.h>

#include <span>
#include <string_view>

#include "dungeon/kit/lots.h"
#include "dungeon/property.h"
#include "proto/gifts.pb.h"

namespace realmkeep::kit {

// A player gets it with the first offer.
class GiftOffers : public Property<proto::GiftOffers> {
 public:
  static void OnTimer(Self self, const TimerFired& timer);
};

// Whether putting the lot into `container` would take room in the pack of another player, who has
// a say in that.
bool NeedsConsent(GameObject giver, const Lot& lot, GameObject container);

// Tells both. It is refused if the gift could not be made now, or the giver's last one still waits.
absl::Status OfferGift(GameObject giver, std::span<const Lot> lots, GameObject taker);

// `giver` is the id in one of the taker's offers. All of the gift moves, or none of it.
absl::Status AcceptGift(GameObject taker, std::string_view giver);
absl::Status DeclineGift(GameObject taker, std::string_view giver);

}  // namespace realmkeep::kit

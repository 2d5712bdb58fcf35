#pragma once

#include <absl/status/status.h>

#include <filesystem>

#include "tools/realm-load/cluster/fleet.h"

namespace realmkeep::load {

// A world of the dungeons d0, d1 and so on, with travellers that leave as soon as they arrive. Each
// is a tree of 11 objects. Nothing in it is destroyed, and only characters are made.
struct Ring {
  absl::Status Write(const std::filesystem::path& world) const;

  // Waits until every traveller has made another journey. The audit would pass one that is stuck
  // on its way.
  absl::Status AwaitJourneys(const Fleet& fleet) const;

  int dungeons = 9;
  int travellers = 12;
  // If so they go anywhere, swap coins with the ground, and send each other some as parcels. If not
  // they only go on to the next dungeon.
  bool barters = true;
  // How many Regulars it is to take. Each is a tree of 3 objects.
  int bots = 0;
};

}  // namespace realmkeep::load

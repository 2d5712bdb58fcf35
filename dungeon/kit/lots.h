#pragma once

// So many of a thing: all of it, or part of a stack. No part of the API.

#include <absl/functional/function_ref.h>
#include <absl/status/statusor.h>

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "dungeon/game_object.h"

namespace realmkeep::kit {

struct Lot {
  GameObject thing;
  int64_t count = 1;
};
using Lots = std::vector<Lot>;

Lot WholeOf(GameObject thing);

// "the key", "3 coins"; and for several, "2 lanterns, the key".
std::string Describe(std::span<const Lot> lots);
inline std::string Describe(const Lot& lot) { return Describe({&lot, 1}); }

// As Split, but the place need have no room, so the part must not stay there.
absl::StatusOr<GameObject> SplitOff(GameObject stack, int64_t count);

// Has `move` move the lot as an object of its own, which then joins its like at once. A refusal
// changes nothing.
absl::Status MoveLot(const Lot& lot, absl::FunctionRef<absl::Status(GameObject)> move);

// As Put, but another player is not asked.
absl::Status PutUnasked(GameObject actor, GameObject item, GameObject container);

}  // namespace realmkeep::kit

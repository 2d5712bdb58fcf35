#pragma once

// Where an object is sent, and why. Plain data, for any thread.

#include <cstdint>
#include <string>

#include "base/ids.h"
#include "base/position.h"

namespace realmkeep {

// Why an object is moved or removed.
enum class Cause : uint8_t {
  kRule,    // The game's own code.
  kPlayer,  // A player's command, which Container and Portable rule over.
  kAdmin,
  kPortal,
};

// Where a traveller is to arrive. Each member wins over those before it: a landmark if it
// is there, and a holder wherever it has gone, as GameObject::Deliver says.
struct Destination {
  // Empty for the traveller's own dungeon.
  std::string dungeon;
  Position at;
  // A name that some object there answers to, as a Marker does.
  std::string landmark;
  ObjectId inside;
  // The name of a link. It wins over all the rest, as the other realm says where travellers land.
  std::string realm;
};

// Says where a visitor from a linked realm belongs.
struct Passport {
  // The name of the link.
  std::string realm;
  // Its id at home, and its prototype there.
  ObjectId id;
  std::string prototype;
};

}  // namespace realmkeep

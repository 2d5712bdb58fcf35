#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "dungeon/destination.h"

namespace realmkeep {

// An object as those outside its dungeon are told of it.
struct Mention {
  ObjectId id;
  // See LabelOf.
  std::string label;
};

// Something that befell an object, as plain data for traces and the bridge.
struct TraceEvent {
  enum Kind : uint8_t {
    kMade,
    kMoved,  // Into another holder, or out of one.
    kLeft,
    kArrived,
    kParked,
    kRemoved,
    kDeleted,  // With its dungeon.
    kTraded,
    kDied,
    kSplit,     // Off another stack.
    kMerged,    // Into another stack.
    kPerished,  // What a trace has of kDied.
    kSent,      // As a parcel.
    kWaiting,
    kDelivered,
    kReturned,
  };

  // Those are for the bridge, and all others for traces.
  static bool IsEvent(Kind kind) { return kind == kLeft || kind == kTraded || kind == kDied; }

  Kind kind = kMade;
  // Nobody, if it befell many at once.
  Mention object;
  Position at;
  // Nobody, on a cell.
  Mention holder;
  Mention actor;
  // The other stack; or a parcel's sender once it is delivered, and else whom it is or was for.
  Mention other;
  // How many things changed hands or stacks.
  int64_t count = 0;
  // For a trade: all that changed hands, as in "3 coins".
  std::string goods;
  Cause cause = Cause::kRule;
  // The property whose handler was running, if any was.
  std::string property;
  // The dungeon that it left for.
  std::string destination;
  // Those among it and its contents that have traces. See IsTraced.
  std::vector<ObjectId> traced;
};

}  // namespace realmkeep

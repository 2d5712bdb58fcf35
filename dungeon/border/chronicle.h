#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "dungeon/core.h"
#include "proto/object.pb.h"

namespace realmkeep {

struct Circumstances {
  Cause cause = Cause::kRule;
  GameObject actor;
  std::string_view destination;
  // As in TraceEvent.
  GameObject other;
  int64_t count = 0;
};

// Tells the border when the activation ends, unless that is undone or of interest to nobody.
void Chronicle(TraceEvent::Kind kind, GameObject object, const Circumstances& how = {});

// The same for kSent, kDelivered and kReturned, whose `other` may be anywhere.
void ChronicleParcel(TraceEvent::Kind kind, GameObject parcel, ObjectId other);

// The same for a gift. A stack may not outlast its move, so it is described beforehand. Its `count`
// and `goods` are left to the caller.
TraceEvent DescribeTrade(GameObject item, GameObject giver, GameObject taker);
void ChronicleTrade(Dungeon& dungeon, TraceEvent trade);

// The same for objects that were made together in one place. Many make one TraceEvent.
void ChronicleBirths(DungeonCore& core, std::span<const Slot> roots);

// For a parcel that is in no dungeon, but with the registrar.
TraceEvent DescribeWaiting(const Catalog& catalog, const proto::Blueprint& parcel);

// The ids of those that have traces.
std::vector<ObjectId> TracedAmong(const Catalog& catalog,
                                  const google::protobuf::RepeatedPtrField<proto::Object>& objects);

}  // namespace realmkeep

#pragma once

// One object as plain data, apart from its place: what commits and blueprints have in common.

#include <absl/status/statusor.h>

#include "dungeon/border/border.h"
#include "dungeon/objects/funnel.h"
#include "proto/object.pb.h"

namespace realmkeep {

inline ObjectId IdOf(const proto::Object& object) { return {object.id_high(), object.id_low()}; }

// Writes only what differs from the prototype, and leaves out its stores.
void EncodeObject(const ObjectTable& table, Slot slot, const TimeBase& time, proto::Object& out);

absl::StatusOr<NewObject> DecodeObject(const Catalog& catalog, const proto::Object& object,
                                       const TimeBase& time);

}  // namespace realmkeep

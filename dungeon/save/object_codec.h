#pragma once

// One object as plain data, apart from its place: what commits and blueprints have in common.

#include <absl/container/flat_hash_map.h>
#include <absl/status/statusor.h>

#include <string>

#include "dungeon/border/border.h"
#include "dungeon/objects/funnel.h"
#include "proto/object.pb.h"

namespace realmkeep {

inline ObjectId IdOf(const proto::Object& object) { return {object.id_high(), object.id_low()}; }

// Writes only what differs from the prototype, and leaves out its stores.
void EncodeObject(const ObjectTable& table, Slot slot, const TimeBase& time, proto::Object& out);

// Its properties alone. The catalog must have its prototype.
absl::StatusOr<OwnStatePtr> DecodePatches(const Catalog& catalog, const proto::Object& object);

// Gives one state to those of a dungeon's objects that are alike. It is for one pass over them.
class StatePool {
 public:
  absl::StatusOr<OwnStatePtr> Decode(const Catalog& catalog, const proto::Object& object);

 private:
  // It starts afresh at this many, or a dungeon of unlike objects would be held twice.
  static constexpr size_t kMostStates = 65'536;

  absl::flat_hash_map<std::string, OwnStatePtr> states_;
  std::string key_;
};

absl::StatusOr<NewObject> DecodeObject(const Catalog& catalog, const proto::Object& object,
                                       const TimeBase& time, StatePool* pool = nullptr);

}  // namespace realmkeep

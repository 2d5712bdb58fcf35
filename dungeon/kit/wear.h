#pragma once

#include <cstdint>

#include "dungeon/property.h"
#include "proto/kit.pb.h"

namespace realmkeep::kit {

// Heard near an item whose Wear has reached zero. It stays, and can be repaired.
struct Broke {
  GameObject item;
};

// How well an item is made, which scales its bonuses.
class Quality : public Property<proto::Quality> {
 public:
  static absl::Status Validate(const State& state);
  static void OnAdded(Self self) { OnEdited(self); }
  static void OnEdited(Self self);
};

// How much use an item has left. A broken one cannot be equipped.
class Wear : public Property<proto::Wear> {
 public:
  static absl::Status Validate(const State& state);
  static void OnAdded(Self self);
  static void OnEdited(Self self);
};

absl::Status WearDown(GameObject item, int64_t amount);
absl::Status Repair(GameObject item, int64_t amount);

}  // namespace realmkeep::kit

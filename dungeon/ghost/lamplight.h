#pragma once

#include <absl/container/flat_hash_map.h>

#include <span>
#include <utility>
#include <vector>

#include "dungeon/ghost/scenery.h"

namespace realmkeep::kit {
struct Lamp;
}

namespace realmkeep::ghost {

// The light of a dark dungeon, for all its viewers. It works out once where each lamp shines.
class Lamplight {
 public:
  explicit Lamplight(DungeonCore& core);

  // Takes the unlit cells from what is visible in `near`, and describes what is left.
  protocol::Lighting Dim(Position eye, int sight, std::span<Glimpse* const> near);

  // Whether a move of this object can change the light.
  bool DependsOn(Slot slot) const { return BearsLight(slot) || CastsShadow(slot); }
  bool CastsShadow(Slot slot) const { return Has(slot, opaque_); }
  bool IsOfLight(const PropertyType& type) const { return &type == light_; }

  void OnShadowsChanged() { pools_.clear(); }

 private:
  // The cells that one lamp lights.
  using Pool = std::vector<std::pair<ChunkKey, CellSet>>;

  // A carried lamp leaves one behind at each step.
  static constexpr size_t kMostPools = 4096;

  bool Has(Slot slot, const PropertyType* type) const {
    return type != nullptr && core_.table.StateOf(slot, *type) != nullptr;
  }
  bool BearsLight(Slot slot) const;
  const Pool& PoolOf(const kit::Lamp& lamp);

  DungeonCore& core_;
  const PropertyType* const light_;
  const PropertyType* const opaque_;
  // By the lamp's cell and radius.
  absl::flat_hash_map<std::pair<Position, int>, Pool> pools_;
};

}  // namespace realmkeep::ghost

#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/container/inlined_vector.h>

#include <deque>
#include <span>
#include <string>

#include "dungeon/objects/own_state.h"

namespace realmkeep {

// The ground beyond a dungeon's edges, as the files of its neighbours had it when it was built.
// That is all that stands firm there. These are no objects: they can be looked at, and no more.
class Horizon {
 public:
  using Tile = std::span<const PropertyState>;

  // Reads Environment::ground_ahead. It must not outlive the catalog.
  Horizon(const Catalog& catalog, const std::string& ground_ahead);

  // The topmost last.
  std::span<const Tile> At(Position cell) const {
    const auto found = cells_.find(cell);
    return found != cells_.end() ? std::span<const Tile>(found->second) : std::span<const Tile>();
  }

  // Visits the state of one native property, for each tile there that has it.
  template <class State>
  void ForEach(Position cell, const auto& visit) const {
    for (const Tile tile : At(cell)) {
      for (const PropertyState& property : tile) {
        if (property.state != nullptr && property.type->defaults == &State::default_instance()) {
          visit(static_cast<const State&>(*property.state));
        }
      }
    }
  }

  template <class State>
  bool Has(Position cell) const {
    bool has = false;
    ForEach<State>(cell, [&](const State& /*state*/) { has = true; });
    return has;
  }

 private:
  std::deque<OwnStatePtr> states_;
  absl::flat_hash_map<Position, absl::InlinedVector<Tile, 2>> cells_;
};

}  // namespace realmkeep

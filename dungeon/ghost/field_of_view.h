#pragma once

#include <absl/container/node_hash_map.h>

#include <optional>
#include <span>
#include <vector>

#include "dungeon/ghost/scenery.h"

namespace realmkeep::ghost {

// The cells that one connection's character can see, and those whose terrain its client has. It
// forgets a chunk that is left far behind, and so sends that again.
class FieldOfView {
 public:
  FieldOfView(Scenery& scenery, Viewer& viewer, int sight)
      : scenery_(scenery), viewer_(viewer), sight_(sight) {}
  FieldOfView(const FieldOfView&) = delete;
  FieldOfView& operator=(const FieldOfView&) = delete;
  ~FieldOfView();

  int sight() const { return sight_; }

  // Looks again, and is true, if the eye has moved or Invalidate has been called.
  bool LookFrom(Position eye);
  // Something in view has become opaque or clear, or the light has changed.
  void Invalidate() { eye_.reset(); }
  // Unset while it has to look again anyway.
  const std::optional<Position>& eye() const { return eye_; }

  // All that have visible cells, and some more.
  std::span<Glimpse* const> near() const { return near_; }

  void OnLost(ChunkKey chunk, CellSet cells);

 private:
  void Surround(Position eye);

  Scenery& scenery_;
  Viewer& viewer_;
  const int sight_;
  std::optional<Position> eye_;
  absl::node_hash_map<ChunkKey, Glimpse> glimpses_;
  // The chunks that sight can reach, row by row, and their north-west and south-east ones.
  std::vector<Glimpse*> near_;
  std::pair<ChunkKey, ChunkKey> near_corners_;
};

}  // namespace realmkeep::ghost

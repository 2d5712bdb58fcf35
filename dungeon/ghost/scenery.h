#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/container/inlined_vector.h>
#include <absl/container/node_hash_map.h>
#include <absl/functional/function_ref.h>

#include <array>
#include <deque>
#include <string>
#include <vector>

#include "dungeon/core.h"
#include "dungeon/ghost/field_filter.h"
#include "dungeon/objects/chunk.h"

namespace realmkeep::ghost {

struct Glimpse;

// One chunk, as any player would see it.
struct Plot {
  Position corner;
  // The cells that have changed since they were read.
  CellSet stale = 0;
  CellSet opaque = 0;
  // Those that have things.
  CellSet occupied = 0;
  // For each cell, the number of its terrain, and what else shows there.
  std::array<uint32_t, kChunkCells> grounds{};
  std::array<absl::InlinedVector<Slot, 2>, kChunkCells> things;
  std::vector<Glimpse*> glimpses;
};

// What one connection sees of one plot.
struct Glimpse {
  CellSet unsent() const { return visible & ~sent; }

  Viewer* viewer = nullptr;
  Plot* plot = nullptr;
  CellSet visible = 0;
  // The cells whose terrain the client has, or is being sent.
  CellSet sent = 0;
  uint32_t skips = 0;
};

// The chunks that players are near, each read once for all of them. It parts terrain, which is what
// holds nothing and has no properties but Name, Graphic, Sprite, Light, Obstacle, Barrier and
// Opaque, from things. Outside the bounds, the ground ahead is terrain too.
class Scenery {
 public:
  struct Change {
    CellSet touched = 0;
    // Those of them in which that has changed.
    CellSet opacity = 0;
    CellSet terrain = 0;
  };

  Scenery(DungeonCore& core, const FieldFilter& field_filter);

  // A plot lasts for as long as it has a glimpse.
  void Attach(Glimpse& glimpse, Position cell);
  void Detach(Glimpse& glimpse);

  void Touch(Position cell);
  bool touched() const { return !touched_.empty(); }

  // Reads the touched cells again, and tells each glimpse of their plots.
  void Refresh(absl::FunctionRef<void(Glimpse&, const Change&)> tell);

  // Whether a write to this property can change terrain.
  bool IsOfTerrain(const PropertyType& type) const;

  const protocol::Ground& ground(uint32_t number) const { return grounds_[number]; }

 private:
  // On one cell. Any further terrain there counts as things.
  static constexpr size_t kMostTiles = 16;

  Change Read(Plot& plot, CellSet cells);
  void ReadCell(Plot& plot, int index);
  bool IsTerrain(Slot slot) const;
  std::string TileOf(std::span<const PropertyState> properties) const;
  void AppendTile(Slot slot, std::string& tiles);
  std::string GroundAhead(Position cell) const;
  // 0 if there is no terrain, or no number left for it.
  uint32_t NumberOf(const std::string& tiles);

  DungeonCore& core_;
  const FieldFilter& field_filter_;
  const PropertyType* const opaque_;
  const std::array<const PropertyType*, 7> terrain_types_;

  absl::node_hash_map<ChunkKey, Plot> plots_;
  std::vector<ChunkKey> touched_;
  // A tile is a serialized Ground of one, so a cell's tiles laid end to end are its Ground.
  absl::flat_hash_map<uint32_t, std::string> tiles_by_prototype_;
  // For states that many objects hold. It holds each too, so that none can change.
  absl::flat_hash_map<const OwnState*, std::pair<OwnStatePtr, std::string>> tiles_by_state_;
  absl::flat_hash_map<std::string, uint32_t> numbers_by_tiles_;
  std::deque<protocol::Ground> grounds_{1};
};

}  // namespace realmkeep::ghost

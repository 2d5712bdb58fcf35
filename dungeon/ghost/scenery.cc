#include "dungeon/ghost/scenery.h"

#include <algorithm>
#include <bit>

#include "base/limits.h"
#include "dungeon/border/horizon.h"
#include "dungeon/objects/character.h"
#include "proto/properties.pb.h"
#include "proto/serialized.h"

namespace realmkeep::ghost {

Scenery::Scenery(DungeonCore& core, const FieldFilter& field_filter)
    : core_(core),
      field_filter_(field_filter),
      opaque_(core.catalog->types().Find("Opaque")),
      terrain_types_{opaque_,
                     core.catalog->types().Find("Obstacle"),
                     core.catalog->types().Find("Name"),
                     core.catalog->types().Find("Graphic"),
                     core.catalog->types().FindByState(proto::Sprite::default_instance()),
                     core.catalog->types().FindByState(proto::Light::default_instance()),
                     core.catalog->types().FindByState(proto::Barrier::default_instance())} {}

void Scenery::Attach(Glimpse& glimpse, Position cell) {
  const auto [entry, is_new] = plots_.try_emplace(ChunkOf(cell));
  glimpse.plot = &entry->second;
  glimpse.plot->glimpses.push_back(&glimpse);
  if (!is_new) return;
  glimpse.plot->corner = {cell.x & -kChunkSide, cell.y & -kChunkSide, cell.z};
  Read(*glimpse.plot, kAllCells);
}

void Scenery::Detach(Glimpse& glimpse) {
  std::erase(glimpse.plot->glimpses, &glimpse);
  if (glimpse.plot->glimpses.empty()) plots_.erase(ChunkOf(glimpse.plot->corner));
}

void Scenery::Touch(Position cell) {
  const auto found = plots_.find(ChunkOf(cell));
  if (found == plots_.end()) return;
  if (found->second.stale == 0) touched_.push_back(found->first);
  found->second.stale |= CellOf(cell);
}

void Scenery::Refresh(absl::FunctionRef<void(Glimpse&, const Change&)> tell) {
  for (const ChunkKey key : touched_) {
    const auto found = plots_.find(key);
    if (found == plots_.end()) continue;
    Plot& plot = found->second;
    const Change change = Read(plot, std::exchange(plot.stale, 0));
    for (Glimpse* const glimpse : plot.glimpses) tell(*glimpse, change);
  }
  touched_.clear();
}

Scenery::Change Scenery::Read(Plot& plot, CellSet cells) {
  Change change{.touched = cells, .opacity = plot.opaque};
  plot.opaque &= ~cells;
  plot.occupied &= ~cells;
  for (; cells != 0; cells &= cells - 1) {
    const int index = std::countr_zero(cells);
    const uint32_t before = plot.grounds[index];
    ReadCell(plot, index);
    if (plot.grounds[index] != before) change.terrain |= CellSet{1} << index;
  }
  change.opacity ^= plot.opaque;
  return change;
}

void Scenery::ReadCell(Plot& plot, int index) {
  const ObjectTable& table = core_.table;
  const Position cell = plot.corner + Position{index % kChunkSide, index / kChunkSide};
  absl::InlinedVector<Slot, 4> terrain;
  auto& things = plot.things[index];
  things.clear();
  const auto read = [&](Slot slot) {
    if (opaque_ != nullptr && table.StateOf(slot, *opaque_) != nullptr) plot.opaque |= CellOf(cell);
    if (!field_filter_.ShowsAny(table.ShapeOf(slot), /*owned=*/false)) return;
    if (IsTerrain(slot) && terrain.size() < kMostTiles) return terrain.push_back(slot);
    things.push_back(slot);
  };
  if (const Slot own = core_.tree.CellObject(cell); own != kNoSlot) read(own);
  for (Slot slot = core_.tree.FirstOn(cell); slot != kNoSlot; slot = table[slot].next) read(slot);

  std::string tiles = GroundAhead(cell);
  if (!tiles.empty() && core_.horizon().Has<proto::Opaque>(cell)) plot.opaque |= CellOf(cell);
  for (const Slot slot : terrain) AppendTile(slot, tiles);
  plot.grounds[index] = NumberOf(tiles);
  if (plot.grounds[index] == 0) things.insert(things.begin(), terrain.begin(), terrain.end());
  if (things.size() > limits::kMaxGhostsPerPlace) {
    things.erase(things.begin(), things.end() - limits::kMaxGhostsPerPlace);
  }
  if (!things.empty()) plot.occupied |= CellOf(cell);
}

bool Scenery::IsOfTerrain(const PropertyType& type) const {
  return std::ranges::find(terrain_types_, &type) != terrain_types_.end();
}

bool Scenery::IsTerrain(Slot slot) const {
  const ObjectRecord& record = core_.table[slot];
  return record.first_child == kNoSlot && !IsCharacter(core_.table.id(slot)) &&
         std::ranges::all_of(core_.table.ShapeOf(slot), [&](const PropertyState& property) {
           return property.state == nullptr || IsOfTerrain(*property.type);
         });
}

std::string Scenery::TileOf(std::span<const PropertyState> properties) const {
  protocol::Ground ground;
  auto& painted = *ground.add_tiles()->mutable_properties();
  for (const PropertyState& property : properties) {
    if (IsOfTerrain(*property.type)) {
      field_filter_.Paint({&property, 1}, kEverything, /*owned=*/false, painted);
    }
  }
  return painted.empty() ? "" : Serialized(ground);
}

void Scenery::AppendTile(Slot slot, std::string& tiles) {
  const ObjectRecord& record = core_.table[slot];
  std::string alone;
  std::string* tile = &alone;
  if (record.own == nullptr) {
    tile = &tiles_by_prototype_[record.prototype];
  } else if (record.own.holders() > 1) {
    auto& [held, known] = tiles_by_state_[record.own.get()];
    if (held == nullptr) held = record.own.Share();
    tile = &known;
  }
  if (tile->empty()) *tile = TileOf(core_.table.PropertiesOf(slot));
  tiles += *tile;
}

std::string Scenery::GroundAhead(Position cell) const {
  std::string tiles;
  if (!core_.saved_bounds || core_.saved_bounds->Contains(cell)) return tiles;
  for (const Horizon::Tile tile : core_.horizon().At(cell)) tiles += TileOf(tile);
  return tiles;
}

uint32_t Scenery::NumberOf(const std::string& tiles) {
  if (tiles.empty()) return 0;
  if (const auto found = numbers_by_tiles_.find(tiles); found != numbers_by_tiles_.end()) {
    return found->second;
  }
  if (grounds_.size() > limits::kMaxGrounds || tiles.size() > limits::kMaxGroundBytes) return 0;
  protocol::Ground& ground = grounds_.emplace_back();
  RK_CHECK(ground.ParseFromString(tiles));
  ground.set_number(grounds_.size() - 1);
  return numbers_by_tiles_[tiles] = ground.number();
}

}  // namespace realmkeep::ghost

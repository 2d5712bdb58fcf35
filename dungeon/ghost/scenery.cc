#include "dungeon/ghost/scenery.h"

#include <algorithm>
#include <bit>

#include "base/limits.h"
#include "dungeon/objects/character.h"
#include "proto/properties.pb.h"
#include "proto/serialized.h"

namespace realmkeep::ghost {

Scenery::Scenery(const DungeonCore& core, const FieldFilter& field_filter)
    : core_(core),
      field_filter_(field_filter),
      opaque_(core.catalog->types().Find("Opaque")),
      terrain_types_{opaque_, core.catalog->types().Find("Obstacle"),
                     core.catalog->types().Find("Name"), core.catalog->types().Find("Graphic"),
                     core.catalog->types().FindByState(proto::Sprite::default_instance())} {}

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

  plot.grounds[index] = NumberOf(terrain);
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
  return record.first_child == kNoSlot && !IsCharacter(record.id) &&
         std::ranges::all_of(core_.table.ShapeOf(slot), [&](const PropertyState& property) {
           return property.state == nullptr || IsOfTerrain(*property.type);
         });
}

std::string Scenery::TileOf(Slot slot) const {
  protocol::Ground ground;
  field_filter_.Paint(core_.table.PropertiesOf(slot), kEverything, /*owned=*/false,
                      *ground.add_tiles()->mutable_properties());
  return Serialized(ground);
}

uint32_t Scenery::NumberOf(std::span<const Slot> terrain) {
  if (terrain.empty()) return 0;
  std::string tiles;
  for (const Slot slot : terrain) {
    if (core_.table[slot].own != nullptr) {
      tiles += TileOf(slot);
      continue;
    }
    std::string& shared = tiles_by_prototype_[core_.table[slot].prototype];
    if (shared.empty()) shared = TileOf(slot);
    tiles += shared;
  }
  if (const auto found = numbers_by_tiles_.find(tiles); found != numbers_by_tiles_.end()) {
    return found->second;
  }
  if (grounds_.size() > limits::kMaxGrounds || tiles.size() > limits::kPacketBudgetBytes) return 0;
  protocol::Ground& ground = grounds_.emplace_back();
  RK_CHECK(ground.ParseFromString(tiles));
  ground.set_number(grounds_.size() - 1);
  return numbers_by_tiles_[std::move(tiles)] = ground.number();
}

}  // namespace realmkeep::ghost

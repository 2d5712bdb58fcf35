#include "dungeon/ghost/lamplight.h"

#include <algorithm>
#include <tuple>

#include "base/text.h"
#include "dungeon/kit/common.h"
#include "dungeon/kit/cues.h"
#include "dungeon/kit/light.h"

namespace realmkeep::ghost {

Lamplight::Lamplight(DungeonCore& core)
    : core_(core),
      light_(core.catalog->types().FindByState(proto::Light::default_instance())),
      opaque_(core.catalog->types().Find("Opaque")) {}

protocol::Lighting Lamplight::Dim(Position eye, int sight, std::span<Glimpse* const> near) {
  absl::flat_hash_map<ChunkKey, CellSet> shown;
  for (int y = -kit::kFeltCells; y <= kit::kFeltCells; ++y) {
    for (int x = -kit::kFeltCells; x <= kit::kFeltCells; ++x) {
      const Position cell = eye + Position{x, y};
      shown[ChunkOf(cell)] |= CellOf(cell);
    }
  }
  std::vector<kit::Lamp> lamps = kit::LampsFor(core_, eye, sight);
  for (const kit::Lamp& lamp : lamps) {
    for (const auto& [chunk, cells] : PoolOf(lamp)) shown[chunk] |= cells;
  }

  protocol::Lighting lighting;
  absl::flat_hash_map<ChunkKey, CellSet> seen;
  for (Glimpse* const glimpse : near) {
    const Position corner = glimpse->plot->corner;
    glimpse->visible &= shown[ChunkOf(corner)];
    if (glimpse->visible == 0) continue;
    seen[ChunkOf(corner)] = glimpse->visible;
    protocol::Chunk& chunk = *lighting.add_seen();
    kit::SetCell(corner, *chunk.mutable_corner());
    chunk.set_cells(glimpse->visible);
  }

  std::erase_if(lamps,
                [&](const kit::Lamp& it) { return (seen[ChunkOf(it.at)] & CellOf(it.at)) == 0; });
  std::ranges::sort(lamps, {}, [&](const kit::Lamp& it) {
    return std::tuple(kit::StepsBetween(eye, it.at), it.at, -it.radius, it.object.id());
  });
  lamps.resize(std::min(lamps.size(), limits::kMaxGlows));
  for (const kit::Lamp& lamp : lamps) {
    protocol::Lighting::Glow& glow = *lighting.add_glows();
    kit::SetCell(lamp.at, *glow.mutable_cell());
    glow.set_radius(lamp.radius);
    glow.set_color(MendUtf8(lamp.object.Get<kit::Light>()->color()));
  }
  return lighting;
}

bool Lamplight::BearsLight(Slot slot) const {
  const ObjectTable& table = core_.table;
  for (Slot held = table[slot].first_child; held != kNoSlot; held = table[held].next) {
    if (Has(held, light_)) return true;
  }
  return Has(slot, light_);
}

const Lamplight::Pool& Lamplight::PoolOf(const kit::Lamp& lamp) {
  if (pools_.size() == kMostPools) pools_.clear();
  const auto [entry, is_new] = pools_.try_emplace({lamp.at, lamp.radius});
  if (!is_new) return entry->second;
  absl::flat_hash_map<ChunkKey, CellSet> lit;
  for (const Position cell : kit::CellsLitBy(core_, lamp)) lit[ChunkOf(cell)] |= CellOf(cell);
  entry->second.assign(lit.begin(), lit.end());
  return entry->second;
}

}  // namespace realmkeep::ghost

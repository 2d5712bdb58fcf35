#include "dungeon/ghost/field_of_view.h"

#include "dungeon/kit/common.h"
#include "dungeon/kit/shadowcast.h"

namespace realmkeep::ghost {
namespace {

// How far past sight a chunk's corner may lie before it is forgotten.
constexpr int kMemoryCells = 3 * kChunkSide;

}  // namespace

FieldOfView::~FieldOfView() {
  for (auto& [key, glimpse] : glimpses_) scenery_.Detach(glimpse);
}

bool FieldOfView::LookFrom(Position eye) {
  if (std::exchange(eye_, eye) == eye) return false;
  for (Glimpse* const glimpse : near_) glimpse->visible = 0;
  Surround(eye);
  const Position corner = near_.front()->plot->corner;
  const int width = (near_.back()->plot->corner.x - corner.x) / kChunkSide + 1;
  // Copies that lie together, by the chunk's place in `near_`.
  struct Cells {
    CellSet opaque;
    CellSet visible;
  };
  absl::InlinedVector<Cells, 25> chunks;
  for (const Glimpse* const glimpse : near_) chunks.push_back({glimpse->plot->opaque, 0});
  const auto chunk_of = [all = chunks.data(), width](Position cell) -> Cells& {
    return all[(cell.y >> kChunkShift) * width + (cell.x >> kChunkShift)];
  };
  const auto is_opaque = [chunk_of](Position cell) {
    return (chunk_of(cell).opaque & CellOf(cell)) != 0;
  };
  const auto see = [chunk_of](Position cell) { chunk_of(cell).visible |= CellOf(cell); };
  const Position origin{eye.x - corner.x, eye.y - corner.y};
  see(origin);
  for (const Position out : kit::kSteps) {
    kit::Quadrant(origin, out).Cast(kit::kWholeQuadrant, 1, sight_, is_opaque, see);
  }
  for (size_t i = 0; i < near_.size(); ++i) near_[i]->visible = chunks[i].visible;
  return true;
}

void FieldOfView::Surround(Position eye) {
  const Position first = eye + Position{-sight_, -sight_}, last = eye + Position{sight_, sight_};
  const std::pair corners(ChunkOf(first), ChunkOf(last));
  if (std::exchange(near_corners_, corners) == corners) return;
  near_.clear();
  for (int32_t y = first.y & -kChunkSide; y <= last.y; y += kChunkSide) {
    for (int32_t x = first.x & -kChunkSide; x <= last.x; x += kChunkSide) {
      const Position corner{x, y, eye.z};
      const auto [entry, is_new] = glimpses_.try_emplace(ChunkOf(corner), Glimpse{&viewer_});
      if (is_new) scenery_.Attach(entry->second, corner);
      near_.push_back(&entry->second);
    }
  }
  for (auto next = glimpses_.begin(); next != glimpses_.end();) {
    const auto entry = next++;
    if (kit::IsNear(entry->second.plot->corner, eye, sight_ + kMemoryCells)) continue;
    scenery_.Detach(entry->second);
    glimpses_.erase(entry);
  }
}

void FieldOfView::OnLost(ChunkKey chunk, CellSet cells) {
  if (const auto found = glimpses_.find(chunk); found != glimpses_.end()) {
    found->second.sent &= ~cells;
  }
}

}  // namespace realmkeep::ghost

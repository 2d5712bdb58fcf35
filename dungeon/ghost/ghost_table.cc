#include "dungeon/ghost/ghost_table.h"

#include "base/limits.h"

namespace realmkeep::ghost {

GhostTable::~GhostTable() {
  for (auto& [id, ghost] : by_id_) chains_.Unlink(ghost);
}

void GhostTable::BeginScope() {
  ++scope_;
  included_ = 0;
}

bool GhostTable::Include(GameObject object, Slot slot, ObjectId id, bool owned) {
  if (included_ == limits::kMaxGhosts) return false;
  const auto found = by_id_.find(id);
  Ghost& ghost = found != by_id_.end() ? found->second : Add(id);
  if (std::exchange(ghost.scoped_in, scope_) == scope_) return false;
  ++included_;
  // It comes back as a new ghost, once the client is known to be rid of this one.
  if (ghost.state == Ghost::kBeingKilled) return true;

  if (ghost.state == Ghost::kToBeKilled) ghost.state = Ghost::kNotYetGhosted;
  if (ghost.object != object) {
    chains_.Unlink(ghost);
    chains_.Link(ghost, slot);
    ghost.object = object;
    Mark(ghost, kEverything);
  }
  if (std::exchange(ghost.owned, owned) != owned) Mark(ghost, kEverything);
  return true;
}

void GhostTable::EndScope() {
  std::vector<Ghost*> unheard_of;
  for (Ghost* const ghost : by_index_) {
    if (ghost == nullptr || ghost->scoped_in == scope_ || !ghost->in_scope()) continue;
    chains_.Unlink(*ghost);
    ghost->object = {};
    ghost->mask = 0;
    if (ghost->changed_in == 0) {
      unheard_of.push_back(ghost);
    } else {
      ghost->state = Ghost::kToBeKilled;
      Queue(*ghost);
    }
  }
  if (unheard_of.empty()) return;
  Sweep();
  for (Ghost* const ghost : unheard_of) Erase(*ghost);
}

void GhostTable::Mark(Ghost& ghost, Mask mask) {
  if (mask == 0 || !ghost.in_scope()) return;
  ghost.mask |= (mask & kWhole) != 0 ? kEverything : mask;
  Queue(ghost);
}

void GhostTable::Queue(Ghost& ghost) {
  if (!std::exchange(ghost.pending, true)) pending_.push_back(&ghost);
}

void GhostTable::Sweep() {
  std::erase_if(pending_, [](Ghost* ghost) {
    ghost->pending = ghost->mask != 0 || ghost->state == Ghost::kToBeKilled;
    return !ghost->pending;
  });
}

void GhostTable::OnSent(Ghost& ghost, uint32_t packet) {
  ghost.in_flight.push_back({packet, std::exchange(ghost.mask, 0)});
  ghost.skips = 0;
  if (ghost.state == Ghost::kNotYetGhosted || ghost.state == Ghost::kToBeKilled) {
    ghost.state = ghost.in_scope() ? Ghost::kGhosting : Ghost::kBeingKilled;
    ghost.changed_in = packet;
  }
}

void GhostTable::OnSettled(Ghost& ghost, uint32_t packet, bool delivered) {
  Mask carried = ghost.in_flight.front().mask;
  ghost.in_flight.erase(ghost.in_flight.begin());
  const bool changed_it = ghost.changed_in == packet;
  if (changed_it && ghost.state == Ghost::kBeingKilled) {
    if (delivered) return Erase(ghost);
    ghost.state = Ghost::kToBeKilled;
    Queue(ghost);
  } else if (changed_it && ghost.state == Ghost::kGhosting) {
    ghost.state = delivered ? Ghost::kGhosted : Ghost::kNotYetGhosted;
    if (!delivered) Mark(ghost, kEverything);
  } else if (!delivered) {
    for (const Ghost::Sent& later : ghost.in_flight) carried &= ~later.mask;
    Mark(ghost, carried);
  }
}

uint32_t GhostTable::IndexOf(ObjectId id, uint32_t packet) const {
  const auto found = by_id_.find(id);
  if (found == by_id_.end()) return 0;
  const Ghost& ghost = found->second;
  const bool comes_first = ghost.state == Ghost::kGhosting && ghost.changed_in == packet;
  return ghost.state == Ghost::kGhosted || comes_first ? ghost.index : 0;
}

GameObject GhostTable::Resolve(uint32_t index, uint32_t seen) const {
  const Ghost* const ghost = index < by_index_.size() ? by_index_[index] : nullptr;
  const bool known =
      ghost != nullptr && ghost->state == Ghost::kGhosted && ghost->changed_in <= seen;
  return known ? ghost->object : GameObject();
}

Ghost& GhostTable::Add(ObjectId id) {
  if (free_indexes_.empty()) {
    free_indexes_.push_back(by_index_.size());
    by_index_.push_back(nullptr);
  }
  Ghost& ghost = by_id_[id];
  ghost.viewer = &viewer_;
  ghost.id = id;
  ghost.index = free_indexes_.back();
  free_indexes_.pop_back();
  by_index_[ghost.index] = &ghost;
  return ghost;
}

void GhostTable::Erase(Ghost& ghost) {
  by_index_[ghost.index] = nullptr;
  free_indexes_.push_back(ghost.index);
  by_id_.erase(ObjectId(ghost.id));
}

}  // namespace realmkeep::ghost

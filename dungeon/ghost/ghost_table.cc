#include "dungeon/ghost/ghost_table.h"

#include "base/limits.h"

namespace realmkeep::ghost {

GhostTable::~GhostTable() {
  for (auto& [id, ghost] : by_id_) chains_.Unlink(ghost);
}

void GhostTable::BeginScope() {
  ++scope_;
  included_ = 0;
  for (uint32_t place = 0; Member & member : members_) {
    member.is_included = false;
    chains_.Scratch(member.slot) = place++;
  }
}

bool GhostTable::Include(GameObject object, Slot slot, bool owned) {
  if (included_ == limits::kMaxGhosts) return false;
  const uint32_t place = chains_.Scratch(slot);
  if (place >= members_.size() || members_[place].object != object)
    return Admit(object, slot, owned);
  Member& member = members_[place];
  if (std::exchange(member.is_included, true)) return false;
  ++included_;
  if (std::exchange(member.owned, owned) != owned) {
    member.ghost->owned = owned;
    Mark(*member.ghost, kEverything);
  }
  return true;
}

bool GhostTable::Admit(GameObject object, Slot slot, bool owned) {
  const auto found = by_id_.find(object.id());
  Ghost& ghost = found != by_id_.end() ? found->second : Add(object.id());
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
  chains_.Scratch(slot) = members_.size();
  members_.push_back({object, &ghost, slot, owned, /*is_included=*/true});
  return true;
}

void GhostTable::EndScope() {
  std::vector<Ghost*> unheard_of;
  for (const Member& member : members_) {
    Ghost* const ghost = member.ghost;
    // An object that has left and come back is another member, with the same ghost.
    if (member.is_included || ghost->scoped_in == scope_) continue;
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
  std::erase_if(members_, [](const Member& member) { return !member.is_included; });
  if (unheard_of.empty()) return;
  Sweep();
  for (Ghost* const ghost : unheard_of) Erase(*ghost);
}

void GhostTable::Sweep() {
  std::erase_if(pending_, [](Ghost* ghost) {
    ghost->pending = ghost->mask != 0 || ghost->state == Ghost::kToBeKilled;
    return !ghost->pending;
  });
}

Sent GhostTable::OnSent(Ghost& ghost, uint32_t packet) {
  const bool changes = ghost.state == Ghost::kNotYetGhosted || ghost.state == Ghost::kToBeKilled;
  ghost.skips = 0;
  if (changes) {
    ghost.state = ghost.in_scope() ? Ghost::kGhosting : Ghost::kBeingKilled;
    ghost.changed_in = packet;
  }
  return {&ghost, std::exchange(ghost.mask, 0), changes};
}

void GhostTable::OnDelivered(const Sent& sent, uint32_t packet) {
  if (!sent.changed_state || sent.ghost->changed_in != packet) return;
  if (sent.ghost->state == Ghost::kBeingKilled) return Erase(*sent.ghost);
  if (sent.ghost->state == Ghost::kGhosting) sent.ghost->state = Ghost::kGhosted;
}

void GhostTable::OnLost(const Sent& sent, uint32_t packet, Mask later) {
  Ghost& ghost = *sent.ghost;
  const bool changed_it = ghost.changed_in == packet;
  if (changed_it && ghost.state == Ghost::kBeingKilled) {
    ghost.state = Ghost::kToBeKilled;
    Queue(ghost);
  } else if (changed_it && ghost.state == Ghost::kGhosting) {
    ghost.state = Ghost::kNotYetGhosted;
    Mark(ghost, kEverything);
  } else {
    Mark(ghost, sent.mask & ~later);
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

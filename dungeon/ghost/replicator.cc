#include "dungeon/ghost/replicator.h"

#include "dungeon/kit/light.h"

namespace realmkeep::ghost {
namespace {

constexpr int kPacketsPerFlush = 64;

}  // namespace

Replicator::Replicator(DungeonCore& core, Watcher* earlier)
    : shared_(core),
      earlier_(earlier),
      lock_(core.catalog->types().Find("Lock")),
      is_dark_(kit::IsDark(core)) {
  core.funnel.SetWatcher(this);
}

Replicator::~Replicator() { shared_.core.funnel.SetWatcher(earlier_); }

void Replicator::Add(const Viewer::Options& options) {
  Remove(options.character);
  Reschedule(viewers_.try_emplace(options.character, shared_, options).first->second);
}

void Replicator::Remove(ObjectId character) {
  const auto found = viewers_.find(character);
  if (found == viewers_.end()) return;
  schedule_.erase({found->second.due, character});
  viewers_.erase(found);
}

void Replicator::Acknowledge(ObjectId character, const protocol::Ack& ack) {
  const auto found = viewers_.find(character);
  if (found == viewers_.end()) return;
  found->second.Acknowledge(ack);
  Reschedule(found->second);
}

void Replicator::Answer(ObjectId character, uint32_t command) {
  const auto found = viewers_.find(character);
  if (found == viewers_.end()) return;
  found->second.Answer(command);
  Reschedule(found->second);
}

GameObject Replicator::Resolve(ObjectId character, uint32_t index, uint32_t seen) const {
  const auto found = viewers_.find(character);
  return found != viewers_.end() ? found->second.Resolve(index, seen) : GameObject();
}

Time Replicator::next_due() const {
  if (shared_.scenery.touched()) return shared_.core.now;
  if (schedule_.empty()) return kNever;
  const Time due = schedule_.begin()->first;
  return due <= now() ? shared_.core.now : NextMultiple(period_, due - Duration(1));
}

void Replicator::Flush(absl::FunctionRef<void(ObjectId, std::string)> send) {
  shared_.scenery.Refresh([this](Glimpse& glimpse, const Scenery::Change& change) {
    const bool was_stirred = glimpse.viewer->is_stirred();
    glimpse.viewer->OnChange(glimpse, change);
    if (glimpse.viewer->is_stirred() != was_stirred) Reschedule(*glimpse.viewer);
  });
  for (int count = 0; count < kPacketsPerFlush && next_due() <= shared_.core.now; ++count) {
    const ObjectId character = schedule_.begin()->second;
    Booking& viewer = viewers_.at(character);
    if (std::string message = viewer.Compose(now()); !message.empty())
      send(character, std::move(message));
    Reschedule(viewer);
  }
}

void Replicator::OnPlaceChanged(Slot slot) {
  if (earlier_ != nullptr) earlier_->OnPlaceChanged(slot);
  if (is_dark_ && shared_.lamplight.DependsOn(slot)) {
    OnLightChanged(slot, shared_.lamplight.CastsShadow(slot));
  }
  shared_.scenery.Touch(shared_.core.table.at(slot));
  MarkAll(slot, kPlace);
}

void Replicator::OnReshaped(Slot slot) {
  if (earlier_ != nullptr) earlier_->OnReshaped(slot);
  shared_.portraits.Forget(slot);
  if (is_dark_) OnLightChanged(slot, /*shadows_too=*/true);
  shared_.scenery.Touch(shared_.core.table.at(slot));
  MarkAll(slot, kWhole);
}

void Replicator::OnFieldsChanged(Slot slot, const PropertyType& type, FieldMask fields) {
  if (earlier_ != nullptr) earlier_->OnFieldsChanged(slot, type, fields);
  if (shared_.field_filter.Shows(type, /*owned=*/true)) shared_.portraits.Forget(slot);
  if (is_dark_ && shared_.lamplight.IsOfLight(type)) OnLightChanged(slot, /*shadows_too=*/false);
  // A lock decides whether contents are in scope.
  if (&type == lock_ || shared_.scenery.IsOfTerrain(type)) {
    shared_.scenery.Touch(shared_.core.table.at(slot));
  }
  for (Ghost* const ghost : shared_.chains.Of(slot)) {
    if ((fields & shared_.field_filter.ShownFields(type, ghost->owned)) != 0)
      Mark(*ghost, MaskOf(type));
  }
}

void Replicator::OnLightChanged(Slot slot, bool shadows_too) {
  if (shadows_too) shared_.lamplight.OnShadowsChanged();
  for (auto& [character, viewer] : viewers_) {
    viewer.OnLightChanged(shared_.core.table.at(slot));
    Reschedule(viewer);
  }
}

void Replicator::MarkAll(Slot slot, Mask mask) {
  const std::span<Ghost* const> ghosts = shared_.chains.Of(slot);
  for (const Ghost* const ghost : ghosts) __builtin_prefetch(ghost);
  for (Ghost* const ghost : ghosts) Mark(*ghost, mask);
}

void Replicator::Mark(Ghost& ghost, Mask mask) {
  const bool was_stirred = ghost.viewer->is_stirred();
  ghost.viewer->Mark(ghost, mask);
  if (!was_stirred) Reschedule(*ghost.viewer);
}

void Replicator::Reschedule(Viewer& viewer) {
  Time& booked = static_cast<Booking&>(viewer).due;
  const Time due = viewer.next_due();
  if (due == booked) return;
  schedule_.erase({std::exchange(booked, due), viewer.options().character});
  if (due != kNever) schedule_.emplace(due, viewer.options().character);
}

}  // namespace realmkeep::ghost

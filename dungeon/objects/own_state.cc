#include "dungeon/objects/own_state.h"

#include <algorithm>

#include "base/check.h"
#include "base/status.h"

namespace realmkeep {

absl::StatusOr<PropertyState> PatchedProperty(const Prototype& prototype, const Patch& patch) {
  const PropertyType& type = *patch.type;
  if (patch.removed) return PropertyState{.type = &type};
  const Prototype::Inherited* inherited = prototype.Find(type);
  PropertyState property{.type = &type,
                         .state = inherited != nullptr ? inherited->state.get() : type.defaults,
                         .written = patch.fields,
                         .added = true};
  if (patch.fields != 0) {
    property.own = patch.Over(prototype.BaseOf(type));
    if (property.own == nullptr) return Damaged("the state of {} does not parse", type.name);
    property.state = property.own.get();
  }
  return property;
}

OwnState::OwnState(const Prototype& prototype) {
  properties.reserve(prototype.properties.size());
  for (const PropertyState& shared : prototype.properties) {
    properties.push_back({shared.type, shared.state});
  }
}

PropertyState OwnState::Exchange(const PropertyType& type, PropertyState next) {
  if (PropertyState* present = Find(type)) {
    PropertyState old = std::exchange(*present, std::move(next));
    if (present->type == nullptr) properties.erase(present);
    return old;
  }
  if (next.type != nullptr) {
    const auto later = [&](const PropertyState& other) { return other.type->name > type.name; };
    properties.insert(std::ranges::find_if(properties, later), std::move(next));
  }
  return {};
}

OwnStatePtr OwnStatePtr::Share() const {
  OwnStatePtr other;
  if (state_ == nullptr) return other;
  RK_DCHECK(state_->timers.empty() && !state_->stores && !state_->stamp && !state_->passport);
  other.state_ = state_;
  ++state_->holders_;
  return other;
}

void OwnStatePtr::Destroy() { delete state_; }

void OwnStatePtr::Unshare() {
  auto copy = std::make_unique<OwnState>();
  for (const auto& [type, state, own, written, added] : state_->properties) {
    std::unique_ptr<Message> mine = own != nullptr ? CopyOf(*own) : nullptr;
    const Message* const shown = own != nullptr ? mine.get() : state;
    copy->properties.push_back({type, shown, std::move(mine), written, added});
  }
  --state_->holders_;
  state_ = copy.release();
}

std::unique_ptr<Message> CopyOf(const Message& state) {
  std::unique_ptr<Message> copy(state.New());
  copy->CopyFrom(state);
  return copy;
}

}  // namespace realmkeep

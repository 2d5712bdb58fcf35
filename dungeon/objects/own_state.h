#pragma once

#include <absl/container/inlined_vector.h>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "base/time.h"
#include "dungeon/destination.h"
#include "dungeon/objects/field_store.h"
#include "dungeon/schema/catalog.h"

namespace realmkeep {

struct Timer {
  const PropertyType* type = nullptr;
  std::string name;
  Time due;
  // Zero for a one-shot timer.
  Duration period{};
  bool counts_downtime = false;
  // It has fired and its handler failed, so it waits to be resumed.
  bool stalled = false;
};

// The property that results from laying `patch` over what `prototype` has.
absl::StatusOr<PropertyState> PatchedProperty(const Prototype& prototype, const Patch& patch);

// See proto::Stamp.
struct Stamp {
  auto operator<=>(const Stamp&) const = default;

  uint64_t login = 0;
  uint64_t command = 0;
};

// What an object has once it differs from its prototype in more than its place.
struct OwnState {
  OwnState() = default;
  // Starts out sharing all of the prototype's state.
  explicit OwnState(const Prototype& prototype);

  // The entry for `type`, tombstones included; null if there is none.
  PropertyState* Find(const PropertyType& type) {
    for (PropertyState& property : properties) {
      if (property.type == &type) return &property;
    }
    return nullptr;
  }
  const PropertyState* Find(const PropertyType& type) const {
    return const_cast<OwnState*>(this)->Find(type);
  }

  // Puts `next` in place of the entry for `type`, and returns that. An entry without a type stands
  // for none.
  PropertyState Exchange(const PropertyType& type, PropertyState next);

  // All of the object's properties, shared ones too; sorted by name.
  absl::InlinedVector<PropertyState, 2> properties;
  std::vector<Timer> timers;
  // Null for none.
  std::unique_ptr<FieldStores> stores;
  std::unique_ptr<Stamp> stamp;
  std::unique_ptr<const Passport> passport;

 private:
  friend class OwnStatePtr;

  uint32_t holders_ = 1;
};

// Holds an OwnState. The tiles of a map differ from their prototype in few ways, so objects of one
// dungeon may hold the same state, for as long as that has nothing but properties and none writes.
class OwnStatePtr {
 public:
  OwnStatePtr() = default;
  explicit OwnStatePtr(const Prototype& prototype) : state_(new OwnState(prototype)) {}
  OwnStatePtr(OwnStatePtr&& other) noexcept : state_(std::exchange(other.state_, nullptr)) {}
  OwnStatePtr& operator=(OwnStatePtr other) noexcept {
    std::swap(state_, other.state_);
    return *this;
  }
  ~OwnStatePtr() {
    if (state_ != nullptr && --state_->holders_ == 0) Destroy();
  }

  OwnStatePtr Share() const;
  uint32_t holders() const { return state_->holders_; }

  // Takes a copy first, if others hold it too.
  OwnState& Mutable() {
    if (state_->holders_ > 1) [[unlikely]]
      Unshare();
    return *state_;
  }

  const OwnState* get() const { return state_; }
  const OwnState* operator->() const { return state_; }
  bool operator==(std::nullptr_t) const { return state_ == nullptr; }

 private:
  void Destroy();
  void Unshare();

  OwnState* state_ = nullptr;
};

std::unique_ptr<Message> CopyOf(const Message& state);

}  // namespace realmkeep

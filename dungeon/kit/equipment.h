#pragma once

#include <string_view>
#include <vector>

#include "dungeon/property.h"
#include "proto/kit.pb.h"

namespace realmkeep::kit {

// Heard near a wearer, once for an item however many slots it fills.
struct Equipped {
  GameObject wearer;
  GameObject item;
};
struct Unequipped {
  GameObject wearer;
  // Nothing if it has left the dungeon.
  GameObject item;
  ObjectId item_id;
};

// The slots of a wearer. What is equipped stays directly inside it, and comes off when it leaves
// by any means, breaks, or no longer fits.
class Equipment : public Property<proto::Equipment> {
 public:
  static absl::Status Validate(const State& state);
  static void OnAdded(Self self) { OnEdited(self); }
  static void OnEdited(Self self);
  static void OnRemoved(Self self);
  static void OnDeparted(Self self, const Departed& departure);
};

// An item that fills slots, and while it does adds to its wearer's Attributes.
class Equippable : public Property<proto::Equippable> {
 public:
  static absl::Status Validate(const State& state);
  static void OnAdded(Self self);
  static void OnEdited(Self self);
  static void OnRemoved(Self self);
  static void OnMoved(Self self, const Moved& move);
  static void OnPropertyRemoved(Self self, const PropertyRemoved& /*event*/) { OnEdited(self); }
};

// Takes the item from any depth of the wearer's inventory, and displaces what is in its slots.
absl::Status Equip(GameObject wearer, GameObject item);
absl::Status Unequip(GameObject wearer, GameObject item);

// Nothing if the slot is empty.
GameObject EquippedIn(GameObject wearer, std::string_view slot);

// Each item once, in the order of the slots' names.
std::vector<GameObject> EquippedItems(GameObject wearer);

}  // namespace realmkeep::kit

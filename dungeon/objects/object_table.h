#pragma once

#include <absl/container/flat_hash_set.h>

#include <cstdint>
#include <queue>
#include <span>
#include <vector>

#include "base/ids.h"
#include "base/position.h"
#include "dungeon/objects/own_state.h"
#include "dungeon/presence.h"
#include "dungeon/schema/catalog.h"

namespace realmkeep {

// An object's index in its dungeon. Slots are saved, and the lowest free one is always the next to
// be used, so an order by slot is the same after a restart as without one.
using Slot = uint32_t;
inline constexpr Slot kNoSlot = UINT32_MAX;

// Arrival cannot fail, so a dungeon may come to hold far more than it is allowed to spawn.
inline constexpr Slot kSlotLimit = Slot{1} << internal::kSlotBits;
static_assert(kSlotLimit > 16 * limits::kMaxObjectsPerDungeon);

using internal::Presence;

// With its Presence, this is all that most objects ever cost.
struct ObjectRecord {
  ObjectId id;

  // Siblings share a parent or a cell. The first one's `previous` is the last.
  Slot parent = kNoSlot;
  Slot first_child = kNoSlot;
  Slot next = kNoSlot;
  Slot previous = kNoSlot;

  OwnStatePtr own;
  uint32_t prototype = 0;

  bool is_cell : 1 = false;
  // It may have other properties than its prototype has.
  bool reshaped : 1 = false;
  // The slot is due in the next commit.
  bool dirty : 1 = false;
  // A transfer is intended.
  bool leaving : 1 = false;
  // Removing has been raised; OnRemoved is being called.
  bool removing : 1 = false;
  bool doomed : 1 = false;
};
static_assert(sizeof(ObjectRecord) == 48);

// A dungeon's objects, by slot and by UUID. A reference to a record lasts until the next Allocate,
// so none may be held across a handler.
class ObjectTable {
 public:
  ObjectTable(const Catalog& catalog, DungeonCore& core);
  ObjectTable(const ObjectTable&) = delete;
  ObjectTable& operator=(const ObjectTable&) = delete;

  // A blank record that is not live yet.
  Slot Allocate();
  // Gives back a record that is not live. Handles to it never resolve again.
  void Free(Slot slot);

  // Makes room for `more` objects at once, with little to spare.
  void Reserve(size_t more);
  // For loading into an empty table: makes `slots` blank records, of which `used` will be live.
  void Restore(size_t slots, size_t used);
  // Ends loading: every record that is not live becomes free.
  void FreeUnused();

  // Makes a record live and finds it by its id from now on. False if that id is taken.
  bool Enter(Slot slot);
  void Leave(Slot slot);

  // kNoSlot unless the object is live here.
  Slot Find(ObjectId id) const;

  ObjectRecord& operator[](Slot slot) { return records_[slot]; }
  const ObjectRecord& operator[](Slot slot) const { return records_[slot]; }

  internal::Presences& presences() { return presences_; }
  const internal::Presences& presences() const { return presences_; }
  Presence& presence(Slot slot) { return presences_.by_slot[slot]; }
  const Presence& presence(Slot slot) const { return presences_.by_slot[slot]; }
  Position& at(Slot slot) { return presences_.by_slot[slot].at; }
  const Position& at(Slot slot) const { return presences_.by_slot[slot].at; }
  uint32_t generation(Slot slot) const { return presences_.by_slot[slot].generation; }
  bool live(Slot slot) const { return presences_.by_slot[slot].live; }

  const Prototype& PrototypeOf(Slot slot) const { return (*catalog_)[records_[slot].prototype]; }

  const Catalog& catalog() const { return *catalog_; }
  // The caller must remake every own state, as those point into the catalog.
  void set_catalog(const Catalog& catalog) { catalog_ = &catalog; }

  // Sorted by name; tombstones included.
  std::span<const PropertyState> PropertiesOf(Slot slot) const {
    if (const OwnState* own = records_[slot].own.get()) return own->properties;
    return PrototypeOf(slot).properties;
  }

  // PropertiesOf, for those who only ask which there are. It seldom has to fetch the own state.
  std::span<const PropertyState> ShapeOf(Slot slot) const {
    return records_[slot].reshaped ? PropertiesOf(slot) : PrototypeOf(slot).properties;
  }

  // Null if the object lacks that property.
  const Message* StateOf(Slot slot, const PropertyType& type) const {
    for (const PropertyState& property : PropertiesOf(slot)) {
      if (property.type == &type) return property.state;
    }
    return nullptr;
  }

  // Null unless it is a visitor from a linked realm.
  const Passport* PassportOf(Slot slot) const {
    const OwnState* own = records_[slot].own.get();
    return own != nullptr ? own->passport.get() : nullptr;
  }

  // Both are null if the object has none.
  const FieldStores* StoresOf(Slot slot) const {
    const OwnState* own = records_[slot].own.get();
    return own != nullptr ? own->stores.get() : nullptr;
  }
  const FieldStore* FindStore(Slot slot, StoreName name) const;
  // The object's own state, to write to; made on first use.
  OwnState& Own(Slot slot) {
    OwnStatePtr& own = records_[slot].own;
    if (own == nullptr) own = OwnStatePtr(PrototypeOf(slot));
    return own.Mutable();
  }

  size_t live_count() const { return by_id_.size(); }
  Slot slot_count() const { return static_cast<Slot>(records_.size()); }

 private:
  void ReserveSlots(size_t slots);

  // The index holds slots and looks their ids up in the records: 4 bytes an entry instead of 24.
  struct ById {
    using is_transparent = void;

    ObjectId IdOf(Slot slot) const { return (*records)[slot].id; }
    static ObjectId IdOf(ObjectId id) { return id; }
    size_t operator()(auto key) const { return absl::Hash<ObjectId>()(IdOf(key)); }
    bool operator()(auto a, auto b) const { return IdOf(a) == IdOf(b); }

    const std::vector<ObjectRecord>* records;
  };

  const Catalog* catalog_;
  std::vector<ObjectRecord> records_;
  internal::Presences presences_;
  absl::flat_hash_set<Slot, ById, ById> by_id_;
  std::priority_queue<Slot, std::vector<Slot>, std::greater<>> free_;
};

}  // namespace realmkeep

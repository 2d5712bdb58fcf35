#pragma once

#include <absl/container/flat_hash_set.h>

#include <cstdint>
#include <queue>
#include <span>
#include <vector>

#include "base/ids.h"
#include "base/position.h"
#include "dungeon/objects/own_state.h"
#include "dungeon/objects/packed_ids.h"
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

using internal::OpenState;
using internal::Presence;

// With its Presence, this is all that most objects ever cost.
struct ObjectRecord {
  // Siblings share a parent or a cell. The first one's `previous` is the last.
  Slot parent = kNoSlot;
  Slot first_child = kNoSlot;
  Slot next = kNoSlot;
  Slot previous = kNoSlot;

  OwnStatePtr own;
  // See ObjectTable::id.
  PackedIds::Key id_key = PackedIds::kNil;
  uint32_t prototype : 26 = 0;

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
static_assert(sizeof(ObjectRecord) == 32);

// A dungeon's objects, by slot and by UUID. A reference to a record lasts until the next Allocate,
// so none may be held across a handler.
class ObjectTable {
 public:
  ObjectTable(const Catalog& catalog, DungeonId dungeon, DungeonCore& core);
  ObjectTable(const ObjectTable&) = delete;
  ObjectTable& operator=(const ObjectTable&) = delete;

  // A blank record that is not live yet.
  Slot Allocate();
  // Gives a blank record its id.
  void Identify(Slot slot, ObjectId id) { records_[slot].id_key = ids_.Pack(id); }
  // Gives back a record that is not live. Handles to it never resolve again.
  void Free(Slot slot);

  // Makes room for `more` objects at once, with little to spare.
  void Reserve(size_t more);
  // For loading into an empty table: makes so many blank records.
  void Restore(size_t slots);
  // Ends loading: every record that is not live becomes free.
  void FreeUnused();

  // Makes a record live and finds it by its id from now on. False if that id is taken.
  bool Enter(Slot slot);
  void Leave(Slot slot);

  // kNoSlot unless the object is live here.
  Slot Find(ObjectId id) const;

  // Nil for a blank record.
  ObjectId id(Slot slot) const { return ids_.Unpack(records_[slot].id_key); }

  ObjectRecord& operator[](Slot slot) { return records_[slot]; }
  const ObjectRecord& operator[](Slot slot) const { return records_[slot]; }

  internal::Presences& presences() { return presences_; }
  const internal::Presences& presences() const { return presences_; }
  Presence& presence(Slot slot) { return presences_.by_slot[slot]; }
  const Presence& presence(Slot slot) const { return presences_.by_slot[slot]; }
  Position& at(Slot slot) { return presences_.by_slot[slot].at; }
  const Position& at(Slot slot) const { return presences_.by_slot[slot].at; }
  // That of its handles, whether or not it is live.
  uint32_t generation(Slot slot) const { return presences_.by_slot[slot].generation | kLive; }
  bool live(Slot slot) const { return (presences_.by_slot[slot].generation & kLive) != 0; }

  const OpenState& open_state(Slot slot) const {
    return presences_.open_states[presence(slot).open];
  }
  void Open(Slot slot, const OpenState& open);
  void Close(Slot slot) { presences_.open_states[presence(slot).open] = {}; }
  // `slots` must include all that have been opened since the last call.
  void CloseAll(std::span<const Slot> slots);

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

  // Whether its objects seldom stay in the processor's caches, so that prefetching pays.
  bool outgrows_caches() const { return live_count_ > kMostCached; }

  size_t live_count() const { return live_count_; }
  Slot slot_count() const { return static_cast<Slot>(records_.size()); }

 private:
  static constexpr uint32_t kLive = 1;
  static constexpr size_t kMostCached = 1 << 15;

  void ReserveSlots(size_t slots);

  // What a dungeon builds gets serials and slots in step, so most objects need no index.
  bool IsAtItsSerial(Slot slot) const { return records_[slot].id_key == slot; }
  Slot FindAtSerial(ObjectId id) const;

  // The index holds slots and looks their ids up in the records: 4 bytes an entry instead of 24.
  struct ById {
    using is_transparent = void;

    ObjectId IdOf(Slot slot) const { return table->id(slot); }
    static ObjectId IdOf(ObjectId id) { return id; }
    size_t operator()(auto key) const { return absl::Hash<ObjectId>()(IdOf(key)); }
    bool operator()(auto a, auto b) const { return IdOf(a) == IdOf(b); }

    const ObjectTable* table;
  };

  const Catalog* catalog_;
  std::vector<ObjectRecord> records_;
  internal::Presences presences_;
  PackedIds ids_;
  absl::flat_hash_set<Slot, ById, ById> by_id_;
  size_t live_count_ = 0;
  std::priority_queue<Slot, std::vector<Slot>, std::greater<>> free_;
};

}  // namespace realmkeep

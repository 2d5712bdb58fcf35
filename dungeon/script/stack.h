#pragma once

#include <absl/container/flat_hash_map.h>

#include <concepts>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "dungeon/core.h"
#include "dungeon/schema/value.h"
#include "dungeon/script/values.h"

namespace realmkeep::script {

// One property of one object, as a script holds it.
struct Held {
  Slot slot;
  const PropertyType& type;
};

// Likewise, one of its stores.
struct HeldStore {
  StoreName name() const { return {property.type.number, static_cast<uint32_t>(field.number())}; }

  Held property;
  const FieldDescriptor& field;
};

// Moves a dungeon's values on and off Lua's stack. A wrong argument is raised as a Lua error.
//
// Objects, properties, stores and places are light userdata: bits, which cost no memory, compare
// with `==` and serve as keys. They need no generation, since nothing in Lua outlasts a handler,
// and no slot is used again before the activation ends.
class Stack final : public Handles {
 public:
  enum class Kind : uint8_t { kNone, kObject, kProperty, kInside, kCell, kFarCell, kStore };

  Stack(lua_State* lua, DungeonCore& core) : lua_(lua), core_(core) {}

  // Call it when the outermost handler has ended.
  void Forget() {
    if (!absent_.empty() || !far_cells_.empty()) ForgetAll();
  }

  Kind KindAt(int index) const { return KindIn(BitsAt(index)); }

  // The parts of any value, for when they are needed in a hurry. No script can make a handle up.
  struct Handle {
    Kind kind() const { return KindIn(bits); }
    // These two are of a property.
    Slot slot() const { return static_cast<Slot>(bits); }
    uint32_t type() const { return PayloadIn(bits) >> 32; }

    uint64_t bits;
  };
  Handle HandleAt(int index) const { return {BitsAt(index)}; }

  // Nothing if it is elsewhere, or gone.
  GameObject ObjectAt(int index) const;
  // Of any object, or from its text.
  ObjectId IdAt(int index) const;
  Held PropertyAt(int index) const;
  HeldStore StoreAt(int index) const;
  // A place; an object, for its inside; or a list of coordinates.
  Place PlaceAt(int index) const;
  int64_t IntegerAt(int index, int64_t least, int64_t most) const;

  void Push(GameObject object) {
    const Slot slot = core_.Resolve(object);
    slot != kNoSlot ? PushSlot(slot) : PushGone(object);
  }
  void Push(Held property) {
    PushBits(Kind::kProperty, uint64_t{property.type.number} << 32 | property.slot);
  }
  void Push(HeldStore store);
  void Push(const Place& place) {
    place.is_cell() ? Push(place.position()) : PushInside(place.holder());
  }
  void Push(Position cell);
  void Push(ObjectId id) { Push(id.ToString()); }
  void Push(Cause cause);
  void Push(std::string_view text) { PushText(lua_, text); }
  void Push(const char* text) { lua_pushstring(lua_, text); }
  void Push(std::nullopt_t /*nothing*/) { lua_pushnil(lua_); }
  void Push(bool truth) { lua_pushboolean(lua_, static_cast<int>(truth)); }
  void Push(std::integral auto number) { lua_pushinteger(lua_, static_cast<lua_Integer>(number)); }
  void Push(double number) { lua_pushnumber(lua_, number); }
  void PushSlot(Slot slot) { PushBits(Kind::kObject, slot); }

  template <class T>
  void Push(const std::optional<T>& maybe) {
    maybe ? Push(*maybe) : lua_pushnil(lua_);
  }

  template <class T>
  void Push(const std::vector<T>& list) {
    lua_createtable(lua_, static_cast<int>(list.size()), 0);
    for (lua_Integer index = 0; const T& item : list) {
      Push(item);
      lua_rawseti(lua_, -2, ++index);
    }
  }

  // Pushes all, and returns their number.
  int Return(const auto&... values) {
    (Push(values), ...);
    return sizeof...(values);
  }

  // A refusal is `false` or `nil`, and then why; and of a move that was cancelled, also the name of
  // the property that did so, and its object.
  int Return(const absl::Status& status);
  int Return(const MoveResult& moved);
  int Return(const Veto& veto) {
    return veto ? Return(false, veto.property, veto.object) : Return(true);
  }
  template <class T>
  int Return(const absl::StatusOr<T>& result) {
    return result.ok() ? Return(*result) : Return(std::nullopt, MessageOf(result.status()));
  }

  // Sets a field of the table on top.
  void SetField(const char* name, const auto& value) {
    Push(value);
    lua_setfield(lua_, -2, name);
  }

  void Describe(int index, proto::Value& value) override;
  void PushDescribed(const proto::Value& value) override;

  // The object that a place is inside of.
  void PushHolderOf(int place) { PushBits(Kind::kObject, PayloadAt(place)); }

 private:
  static constexpr int kPayloadBits = 61;
  // An object's payload is its slot; or this, and an index into `absent_`.
  static constexpr uint64_t kAbsent = uint64_t{1} << 32;

  uint64_t BitsAt(int index) const {
    return reinterpret_cast<uintptr_t>(lua_touserdata(lua_, index));
  }
  static Kind KindIn(uint64_t bits) { return static_cast<Kind>(bits >> kPayloadBits); }
  static uint64_t PayloadIn(uint64_t bits) { return bits & ((uint64_t{1} << kPayloadBits) - 1); }
  uint64_t PayloadAt(int index) const { return PayloadIn(BitsAt(index)); }
  void PushBits(Kind kind, uint64_t payload) {
    const uint64_t bits = uint64_t{static_cast<uint8_t>(kind)} << kPayloadBits | payload;
    lua_pushlightuserdata(lua_,
                          reinterpret_cast<void*>(bits));  // NOLINT(performance-no-int-to-ptr)
  }

  // Numbers what does not fit into a handle.
  template <class T>
  struct Numbering {
    bool empty() const { return values.empty(); }
    uint64_t NumberOf(const T& value) {
      const auto [entry, is_new] = numbers.try_emplace(value, values.size());
      if (is_new) values.push_back(value);
      return entry->second;
    }
    T operator[](uint64_t number) const { return number < values.size() ? values[number] : T(); }

    std::vector<T> values;
    absl::flat_hash_map<T, uint64_t> numbers;
  };

  void ForgetAll();
  void PushGone(GameObject object);
  void PushInside(GameObject holder);
  void PushFar(Position cell);
  [[noreturn]] void FailArgument(int index, const char* wanted) const;
  std::optional<uint64_t> PayloadOf(GameObject object) const;
  uint64_t PayloadOf(ObjectId id);
  GameObject ObjectOf(uint64_t payload) const;
  ObjectId IdOfPayload(uint64_t payload) const;
  Position CellAt(int index) const;
  Position CoordinatesAt(int index) const;

  lua_State* const lua_;
  DungeonCore& core_;
  Numbering<ObjectId> absent_;
  Numbering<Position> far_cells_;
};

}  // namespace realmkeep::script

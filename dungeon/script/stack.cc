#include "dungeon/script/stack.h"

namespace realmkeep::script {
namespace {

// A cell whose coordinates fit into so many bits is packed into its handle.
constexpr int kSideBits = 24, kLevelBits = 13;

// A store's handle is that of its property, and above so many bits the index of its field.
constexpr int kPropertyBits = 54;

constexpr uint64_t Biased(int32_t coordinate, int bits) {
  return coordinate + (int64_t{1} << (bits - 1));
}

constexpr int32_t Unbiased(uint64_t field, int bits) {
  return static_cast<int32_t>(field & ((1 << bits) - 1)) - (1 << (bits - 1));
}

}  // namespace

void Stack::ForgetAll() {
  absent_ = {};
  far_cells_ = {};
}

void Stack::FailArgument(int index, const char* wanted) const {
  constexpr const char* kNames[] = {"",        "an object", "a property", "a place",
                                    "a place", "a place",   "a store"};
  const Kind kind = KindAt(index);
  const char* const given =
      kind == Kind::kNone ? luaL_typename(lua_, index) : kNames[static_cast<int>(kind)];
  const char* hint = kind == Kind::kProperty ? "; its object is its .object"
                     : index == 1            ? "; a method is called with a colon"
                                             : "";
  luaL_argerror(lua_, index, lua_pushfstring(lua_, "%s expected, got %s%s", wanted, given, hint));
  __builtin_unreachable();
}

GameObject Stack::ObjectOf(uint64_t payload) const {
  return payload < core_.table.slot_count() ? core_.Handle(static_cast<Slot>(payload))
                                            : GameObject();
}

ObjectId Stack::IdOfPayload(uint64_t payload) const {
  return payload < core_.table.slot_count() ? core_.table.id(static_cast<Slot>(payload))
                                            : absent_[payload - kAbsent];
}

// One that was removed a moment ago is still equal to what a script holds of it.
std::optional<uint64_t> Stack::PayloadOf(GameObject object) const {
  if (const Slot slot = core_.Resolve(object); slot != kNoSlot) return slot;
  if (object == GameObject()) return std::nullopt;
  for (const Slot slot : core_.funnel.destroyed()) {
    if (core_.Handle(slot) == object) return slot;
  }
  return std::nullopt;
}

uint64_t Stack::PayloadOf(ObjectId id) {
  if (const Slot slot = core_.table.Find(id); slot != kNoSlot) return slot;
  for (const Slot slot : core_.funnel.destroyed()) {
    if (core_.table.id(slot) == id) return slot;
  }
  return kAbsent + absent_.NumberOf(id);
}

GameObject Stack::ObjectAt(int index) const {
  const uint64_t bits = BitsAt(index);
  if (KindIn(bits) != Kind::kObject) FailArgument(index, "an object");
  return ObjectOf(PayloadIn(bits));
}

ObjectId Stack::IdAt(int index) const {
  if (KindAt(index) == Kind::kObject) return IdOfPayload(PayloadAt(index));
  if (lua_type(lua_, index) == LUA_TSTRING) {
    if (const std::optional<ObjectId> id = ObjectId::Parse(TextAt(lua_, index))) return *id;
  }
  FailArgument(index, "an object or its id");
}

Held Stack::PropertyAt(int index) const {
  const Handle handle = HandleAt(index);
  if (handle.kind() != Kind::kProperty) FailArgument(index, "a property");
  return {handle.slot(), *core_.catalog->types().FindByNumber(handle.type())};
}

HeldStore Stack::StoreAt(int index) const {
  if (KindAt(index) != Kind::kStore) FailArgument(index, "a store");
  const uint64_t payload = PayloadAt(index);
  const PropertyType& type =
      *core_.catalog->types().FindByNumber((payload & ((uint64_t{1} << kPropertyBits) - 1)) >> 32);
  return {{static_cast<Slot>(payload), type},
          *type.defaults->GetDescriptor()->field(static_cast<int>(payload >> kPropertyBits))};
}

Position Stack::CellAt(int index) const {
  const uint64_t payload = PayloadAt(index);
  if (KindAt(index) == Kind::kFarCell) return far_cells_[payload];
  return {Unbiased(payload, kSideBits), Unbiased(payload >> kSideBits, kSideBits),
          Unbiased(payload >> 2 * kSideBits, kLevelBits)};
}

Position Stack::CoordinatesAt(int index) const {
  index = lua_absindex(lua_, index);
  int64_t axes[3] = {};
  for (int axis = 0; axis < 3; ++axis, lua_pop(lua_, 1)) {
    int whole = 0;
    const bool absent = lua_geti(lua_, index, axis + 1) == LUA_TNIL;
    axes[axis] = lua_tointegerx(lua_, -1, &whole);
    if (whole == 0 && !(absent && axis == 2)) FailArgument(index, "a place, or { x, y }");
  }
  const absl::StatusOr<Position> cell = Position::Checked(axes[0], axes[1], axes[2]);
  if (!cell.ok()) Fail(lua_, "{}", MessageOf(cell.status()));
  return *cell;
}

Place Stack::PlaceAt(int index) const {
  switch (KindAt(index)) {
    case Kind::kCell:
    case Kind::kFarCell:
      return CellAt(index);
    case Kind::kObject:
    case Kind::kInside:
      return Place::Inside(ObjectOf(PayloadAt(index)));
    default:
      if (!lua_istable(lua_, index)) FailArgument(index, "a place");
      return CoordinatesAt(index);
  }
}

int64_t Stack::IntegerAt(int index, int64_t least, int64_t most) const {
  const lua_Integer number = luaL_checkinteger(lua_, index);
  if (number < least || number > most) {
    luaL_argerror(lua_, index, lua_pushfstring(lua_, "it must be from %I to %I", least, most));
  }
  return number;
}

void Stack::PushGone(GameObject object) {
  const std::optional<uint64_t> payload = PayloadOf(object);
  payload ? PushBits(Kind::kObject, *payload) : lua_pushnil(lua_);
}

void Stack::Push(HeldStore store) {
  const auto [slot, type] = store.property;
  PushBits(Kind::kStore, static_cast<uint64_t>(store.field.index()) << kPropertyBits |
                             uint64_t{type.number} << 32 | slot);
}

void Stack::PushInside(GameObject holder) {
  const std::optional<uint64_t> payload = PayloadOf(holder);
  payload ? PushBits(Kind::kInside, *payload) : lua_pushnil(lua_);
}

void Stack::Push(Position cell) {
  const uint64_t x = Biased(cell.x, kSideBits), y = Biased(cell.y, kSideBits);
  const uint64_t z = Biased(cell.z, kLevelBits);
  if (((x | y) >> kSideBits | z >> kLevelBits) == 0) {
    PushBits(Kind::kCell, z << 2 * kSideBits | y << kSideBits | x);
  } else {
    PushFar(cell);
  }
}

[[gnu::cold, gnu::noinline]] void Stack::PushFar(Position cell) {
  PushBits(Kind::kFarCell, far_cells_.NumberOf(cell));
}

void Stack::Push(Cause cause) {
  constexpr const char* kNames[] = {"rule", "player", "admin", "portal"};
  Push(kNames[static_cast<int>(cause)]);
}

int Stack::Return(const absl::Status& status) {
  return status.ok() ? Return(true) : Return(false, MessageOf(status));
}

int Stack::Return(const MoveResult& moved) {
  const int results = Return(moved.ToStatus());
  return results + (moved.veto() ? Return(moved.veto().property, moved.veto().object) : 0);
}

void Stack::Describe(int index, proto::Value& value) {
  switch (KindAt(index)) {
    case Kind::kObject:
      return SetId(IdOfPayload(PayloadAt(index)), *value.mutable_object());
    case Kind::kInside:
      return SetId(IdOfPayload(PayloadAt(index)), *value.mutable_inside());
    case Kind::kProperty:
      Fail(lua_, "a property cannot be saved or sent, but its .object can");
    case Kind::kStore:
      Fail(lua_, "a store cannot be saved or sent, but what :range gives can");
    default:
      const Position cell = CellAt(index);
      value.mutable_cell()->set_x(cell.x);
      value.mutable_cell()->set_y(cell.y);
      value.mutable_cell()->set_z(cell.z);
  }
}

void Stack::PushDescribed(const proto::Value& value) {
  if (value.has_object()) return PushBits(Kind::kObject, PayloadOf(IdOf(value.object())));
  if (value.has_inside()) return PushBits(Kind::kInside, PayloadOf(IdOf(value.inside())));
  Push(Position{value.cell().x(), value.cell().y(), value.cell().z()});
}

}  // namespace realmkeep::script

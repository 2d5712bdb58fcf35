#include "dungeon/script/fields.h"

#include "base/text.h"
#include "dungeon/rules/lifetime.h"
#include "dungeon/script/table_copy.h"
#include "proto/serialized.h"

namespace realmkeep::script {
namespace {

constexpr int kStepsPerNativeWrite = 200;

bool IsScripted(Held property) { return property.type.origin == internal::Origin::kScript; }

// A state that was written lately is at hand, three cache misses sooner.
const Message* FindState(const ObjectTable& table, Held property) {
  const OpenState& open = table.open_state(property.slot);
  return open.type == property.type.number ? open.state
                                           : table.StateOf(property.slot, property.type);
}

std::string NameOf(Held property, const FieldDescriptor& field) {
  return property.type.name + "." + field.name();
}

}  // namespace

const Message& Fields::StateOf(Held property) const {
  const Message* state = FindState(core_.table, property);
  return state != nullptr ? *state : *property.type.defaults;
}

std::string Fields::BytesOf(Held property, const FieldDescriptor& field) const {
  const Message& state = StateOf(property);
  return IsScripted(property) ? state.GetReflection()->GetString(state, &field)
                              : Serialized(ReadField(state, field));
}

size_t Fields::LatestLoan(Held property, const FieldDescriptor& field) const {
  if (loans_.empty()) return kNone;
  const auto found = latest_.find({property.slot, &field});
  return found != latest_.end() ? found->second : kNone;
}

void Fields::PushAny(Held property, const FieldDescriptor& field) {
  const size_t latest = LatestLoan(property, field);
  if (latest != kNone && loans_[latest].current) return PushLent(property, field, latest);
  if (!IsScripted(property)) return PushOrLend(property, field, BytesOf(property, field));
  PushOrLend(property, field, core_.funnel.BytesOf(StateOf(property), field));
}

void Fields::PushOrLend(Held property, const FieldDescriptor& field, const std::string& bytes) {
  PushEncoded(lua_, bytes, stack_);
  if (lua_istable(lua_, -1)) Lend(property, field, bytes);
}

void Fields::PushLent(Held property, const FieldDescriptor& field, size_t latest) {
  if (IsOurs(latest)) {
    if (IsBehind(latest)) Refill(latest);
    if (!loans_[latest].current) return Push(property, field);
    return void(lua_rawgeti(lua_, LUA_REGISTRYINDEX, loans_[latest].table));
  }
  PushOrLend(property, field, BytesAsSeenFrom(latest, property, field));
}

// Native code writes to its own fields unannounced.
bool Fields::IsBehind(size_t loan) const {
  const Loan& lent = loans_[loan];
  return lent.overwritten ||
         (!IsScripted(lent.property) && BytesOf(lent.property, lent.field) != lent.bytes);
}

// The field, with what the holder of that loan has yet to write back.
std::string Fields::BytesAsSeenFrom(size_t loan, Held property, const FieldDescriptor& field) {
  if (loan == kNone || !loans_[loan].current || IsBehind(loan)) return BytesOf(property, field);
  lua_rawgeti(lua_, LUA_REGISTRYINDEX, loans_[loan].table);
  std::string bytes = Encode(lua_, -1, &stack_);
  lua_pop(lua_, 1);
  return bytes;
}

// The table is on top.
void Fields::Lend(Held property, const FieldDescriptor& field, std::string bytes) {
  lua_pushvalue(lua_, -1);
  const int table = luaL_ref(lua_, LUA_REGISTRYINDEX);
  loans_.push_back({property, field, table, std::move(bytes), LatestLoan(property, field)});
  latest_[{property.slot, &field}] = loans_.size() - 1;
}

void Fields::EndLoans() {
  while (loans_.size() > first_) EndLastLoan();
}

void Fields::EndLastLoan() {
  const Loan& loan = loans_.back();
  luaL_unref(lua_, LUA_REGISTRYINDEX, loan.table);
  if (const Key key{loan.property.slot, &loan.field}; loan.outer == kNone) {
    latest_.erase(key);
  } else {
    latest_[key] = loan.outer;
  }
  loans_.pop_back();
  if (loans_.empty()) overwritten_ = false;
}

void Fields::AssignAny(Held property, const FieldDescriptor& field, int value) {
  std::string bytes = Encode(lua_, value, &stack_);
  if (const size_t latest = LatestLoan(property, field); IsOurs(latest)) {
    loans_[latest].current = false;
  }
  if (!IsScripted(property) || !IsOpenTable(lua_, value)) return Store(property, field, bytes);
  // As anywhere in Lua, later changes to the table show in the field.
  Store(property, field, bytes);
  lua_pushvalue(lua_, value);
  Lend(property, field, std::move(bytes));
  lua_pop(lua_, 1);
}

void Fields::Store(Held property, const FieldDescriptor& field, const std::string& bytes) {
  Vm::Of(lua_).Charge(StepsToStore(bytes));
  const auto [slot, type] = property;
  if (!core_.table.live(slot) || FindState(core_.table, property) == nullptr) return;
  if (!loans_.empty()) NoteOverwritten(LatestLoan(property, field));
  if (IsScripted(property)) {
    // A number takes no memory of its own.
    if (bytes.size() > std::string().capacity())
      CheckRoom(bytes.size(), BytesOf(property, field).size());
    return core_.funnel.SetBytes(slot, type, field, bytes);
  }
  StoreNative(property, field, bytes);
}

void Fields::StoreNative(Held property, const FieldDescriptor& field, const std::string& bytes) {
  const PropertyType& type = property.type;
  proto::Value value;
  value.ParseFromString(bytes);
  const std::unique_ptr<Message> state(type.defaults->New());
  absl::Status sound = WriteField(value, field, *state);
  if (sound.ok()) sound = type.Validate(*state);
  if (!sound.ok()) Fail(lua_, "{}: {}", type.name, MessageOf(sound));
  Apply(property, Patch::Of(type, *state, FieldBit(field.number())));
}

Patch Fields::PatchAt(const PropertyType& type, int fields) {
  const google::protobuf::Descriptor& descriptor = *type.defaults->GetDescriptor();
  if (!lua_isnil(lua_, fields)) luaL_checktype(lua_, fields, LUA_TTABLE);
  const proto::Value given = ValueAt(lua_, fields, &stack_);
  if (!given.table().items().empty()) Fail(lua_, "the fields of {} must be named", type.name);

  const std::unique_ptr<Message> state(type.defaults->New());
  FieldMask named = 0;
  for (int i = 0; i < given.table().keys_size(); ++i) {
    const std::string& name = given.table().keys(i).text();
    const FieldDescriptor* field = FindLiveField(descriptor, name);
    if (field == nullptr) {
      Fail(lua_, "{} has no field \"{}\"{}", type.name, name,
           DidYouMean(name, LiveFieldNames(descriptor)));
    }
    absl::Status sound = WriteField(given.table().values(i), *field, *state);
    if (sound.ok()) sound = type.Validate(*state);
    if (!sound.ok()) Fail(lua_, "{}: {}", type.name, MessageOf(sound));
    named |= FieldBit(field->number());
  }
  return Patch::Of(type, *state, named);
}

void Fields::Add(Held property, int fields) {
  const Patch patch = PatchAt(property.type, fields);
  const google::protobuf::Descriptor& descriptor = *property.type.defaults->GetDescriptor();
  for (int i = 0; i < descriptor.field_count(); ++i) {
    const FieldDescriptor& field = *descriptor.field(i);
    if ((patch.fields & FieldBit(field.number())) != 0)
      NoteOverwritten(LatestLoan(property, field));
  }
  Apply(property, patch);
}

void Fields::Apply(Held property, const Patch& patch) {
  const std::string before = Serialized(StateOf(property));
  // Its undo is a copy of the whole state.
  Vm::Of(lua_).Charge(kStepsPerNativeWrite + std::ssize(before) / 8);
  CheckRoom(patch.state.size(), SelectFields(before, patch.fields).size());
  const absl::Status applied = ApplyPatch(core_, property.slot, patch);
  if (!applied.ok()) Fail(lua_, "{}", MessageOf(applied));
}

void Fields::CheckRoom(size_t bytes, size_t bytes_before) {
  if (bytes <= bytes_before) return;
  const bool has_room = core_.script_quota.Take(bytes - bytes_before, core_.now);
  if (!(core_.umpire != nullptr ? core_.umpire->JudgeRoom(has_room) : has_room)) {
    Fail(lua_, "the fields and timers in this dungeon are at their limit of {} MiB",
         limits::kMaxScriptStateBytes >> 20);
  }
  const absl::Status taken = core_.border.TakeMemory(bytes - bytes_before);
  if (!taken.ok()) Fail(lua_, "{}", MessageOf(taken));
}

void Fields::NoteOverwritten(size_t latest) {
  for (size_t loan = latest; loan != kNone; loan = loans_[loan].outer) {
    if (std::exchange(loans_[loan].overwritten, true)) continue;
    overwritten_ = true;
    // If the loan is still there by then, it is the same one: its handler was waiting all along.
    core_.funnel.OnUndo([&] {
      return [this, loan] {
        if (loan < loans_.size()) loans_[loan].overwritten = false;
      };
    });
  }
}

void Fields::WriteBack(size_t index) {
  const Loan& loan = loans_[index];
  if (!loan.current || loan.overwritten) return;
  const auto encode_top = [&] {
    std::string bytes = Encode(lua_, -1, &stack_, NameOf(loan.property, loan.field));
    lua_pop(lua_, 1);
    return bytes;
  };
  lua_rawgeti(lua_, LUA_REGISTRYINDEX, loan.table);
  std::string bytes = encode_top();
  if (bytes == loan.bytes) return;
  // The same entries may come in another order, and a native field's with nil among them.
  if (!IsScripted(loan.property) || bytes.size() == loan.bytes.size()) {
    PushEncoded(lua_, loan.bytes, stack_);
    if (bytes == encode_top()) return;
  }
  if (IsBehind(index)) {
    Fail(lua_,
         "{} was changed both as a table and by native code; assign the field at once instead",
         NameOf(loan.property, loan.field));
  }
  Store(loan.property, loan.field, bytes);
}

void Fields::Reconcile(Slot slot, Which which) {
  Vm::Of(lua_).Charge(static_cast<int64_t>(loans_.size() - first_) / 16);
  for (size_t loan = first_; loan < loans_.size(); ++loan) {
    const Held property = loans_[loan].property;
    if (property.slot != slot || (which == Which::kNative && IsScripted(property))) continue;
    WriteBack(loan);
    if (loans_[loan].current && IsBehind(loan)) Refill(loan);
  }
}

void Fields::Disown(Held property) {
  for (Loan& loan : std::span(loans_).subspan(first_)) {
    if (loan.property.slot == property.slot && &loan.property.type == &property.type)
      loan.current = false;
  }
}

void Fields::Try(absl::FunctionRef<bool()> work) {
  constexpr int kMemory = 1;
  const std::vector<Loan> before(loans_.begin() + static_cast<ptrdiff_t>(first_), loans_.end());
  lua_newtable(lua_);
  lua_insert(lua_, kMemory);
  for (const Loan& loan : before) {
    Vm::Of(lua_).ChargeForBytes(loan.bytes.size());
    lua_rawgeti(lua_, LUA_REGISTRYINDEX, loan.table);
    Memorize(lua_, kMemory);
  }
  if (!work()) {
    Recall(lua_, kMemory);
    while (loans_.size() > first_ + before.size()) EndLastLoan();
    for (size_t i = 0; i < before.size(); ++i) {
      loans_[first_ + i].bytes = before[i].bytes;
      loans_[first_ + i].overwritten = before[i].overwritten;
      loans_[first_ + i].current = before[i].current;
    }
  }
  lua_remove(lua_, kMemory);
}

void Fields::RefreshAll() {
  for (size_t loan = first_; loan < loans_.size(); ++loan) {
    if (loans_[loan].overwritten && loans_[loan].current) Refill(loan);
  }
}

void Fields::Refill(size_t loan) {
  Loan& stale = loans_[loan];
  stale.overwritten = false;
  stale.bytes = BytesAsSeenFrom(stale.outer, stale.property, stale.field);
  lua_rawgeti(lua_, LUA_REGISTRYINDEX, stale.table);
  PushEncoded(lua_, stale.bytes, stack_);
  if (lua_istable(lua_, -1)) return Overwrite(lua_);
  lua_pop(lua_, 2);
  stale.current = false;
}

}  // namespace realmkeep::script

#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/functional/function_ref.h>

#include <string>
#include <vector>

#include "dungeon/script/stack.h"
#include "dungeon/script/vm/vm.h"

namespace realmkeep::script {

// How handlers read and write the fields of properties, native ones too.
//
// A field that holds a table is lent as an ordinary Lua table, the same one for as long as the
// handler runs, and is written back when that ends if it has changed. A nested handler gets a copy
// of its own, so that it can fail alone; if it changes the field, the outer table is refilled.
class Fields {
 public:
  Fields(lua_State* lua, DungeonCore& core, Stack& stack) : lua_(lua), core_(core), stack_(stack) {}

  // The loans of one handler.
  class Scope {
   public:
    explicit Scope(Fields& fields)
        : fields_(fields), outer_first_(std::exchange(fields.first_, fields.loans_.size())) {}
    Scope(const Scope&) = delete;
    Scope& operator=(const Scope&) = delete;
    ~Scope() {
      if (!fields_.loans_.empty()) fields_.EndLoans();
      fields_.first_ = outer_first_;
    }

   private:
    Fields& fields_;
    const size_t outer_first_;
  };

  // Most of what handlers read and write are whole numbers in their own fields, which take a short
  // way.
  void Push(Held property, const FieldDescriptor& field) {
    if (const Message* const state = loans_.empty() ? OpenStateOf(property) : nullptr) {
      const std::string& bytes = core_.funnel.BytesOf(*state, field);
      if (IsInteger(bytes)) return lua_pushinteger(lua_, DecodeInteger(bytes));
    }
    PushAny(property, field);
  }
  void Assign(Held property, const FieldDescriptor& field, int value) {
    if (!loans_.empty() || lua_isinteger(lua_, value) == 0 || OpenStateOf(property) == nullptr)
      return AssignAny(property, field, value);
    const EncodedInteger number(lua_tointeger(lua_, value));
    Vm::Of(lua_).Charge(StepsToStore(number.bytes()));
    core_.funnel.SetBytes(property.slot, property.type, field, number.bytes());
  }

  // Gives an object the property with the fields of the table at `fields`, if that is not nil.
  void Add(Held property, int fields);

  // What the table at `fields` sets of a property; nothing if that is nil.
  Patch PatchAt(const PropertyType& type, int fields);

  bool has_loans() const { return !loans_.empty(); }

  // Call it as a handler ends well.
  void WriteBack() {
    for (size_t loan = first_; loan < loans_.size(); ++loan) WriteBack(loan);
  }

  // Brings the tables that are lent of one object into step with its fields, both ways. Call it
  // before and after native code that works on them.
  enum class Which : uint8_t { kNative, kAll };
  void Reconcile(Slot slot, Which which);

  // The property has been taken off, so tables that were lent of it are the field no longer.
  void Disown(Held property);

  // Calls `work`, and if that returns false, puts this handler's tables back as they were. It keeps
  // one value at the bottom of the stack meanwhile.
  void Try(absl::FunctionRef<bool()> work);

  // Raises an error unless the dungeon's objects may hold so much more, and the realm has room.
  void CheckRoom(size_t bytes, size_t bytes_before = 0);

  // Call it whenever other handlers may have run.
  void Refresh() {
    if (overwritten_) RefreshAll();
  }

 private:
  using Key = std::pair<Slot, const FieldDescriptor*>;
  static constexpr size_t kNone = SIZE_MAX;

  struct Loan {
    Held property;
    const FieldDescriptor& field;
    // In the registry.
    int table;
    // What the table held when it was last in step with the field.
    std::string bytes;
    // The loan of the same field to a handler further out.
    size_t outer;
    bool overwritten = false;
    // False once the field holds something else.
    bool current = true;
  };

  static int64_t StepsToStore(std::string_view bytes) {
    constexpr int kStepsPerWrite = 10;
    return kStepsPerWrite + static_cast<int64_t>(bytes.size() / 8);
  }

  // Null unless it is a script's, and has been written since the last commit.
  const Message* OpenStateOf(Held property) const {
    const OpenState& open = core_.table.open_state(property.slot);
    const bool is_scripted = property.type.origin == internal::Origin::kScript;
    return open.type == property.type.number && is_scripted ? open.state : nullptr;
  }

  void PushAny(Held property, const FieldDescriptor& field);
  void AssignAny(Held property, const FieldDescriptor& field, int value);
  const Message& StateOf(Held property) const;
  std::string BytesOf(Held property, const FieldDescriptor& field) const;
  std::string BytesAsSeenFrom(size_t loan, Held property, const FieldDescriptor& field);
  size_t LatestLoan(Held property, const FieldDescriptor& field) const;
  bool IsBehind(size_t loan) const;
  bool IsOurs(size_t loan) const { return loan != kNone && loan >= first_; }
  void PushOrLend(Held property, const FieldDescriptor& field, const std::string& bytes);
  void PushLent(Held property, const FieldDescriptor& field, size_t latest);
  void Lend(Held property, const FieldDescriptor& field, std::string bytes);
  void EndLastLoan();
  void EndLoans();
  void Store(Held property, const FieldDescriptor& field, const std::string& bytes);
  void StoreNative(Held property, const FieldDescriptor& field, const std::string& bytes);
  void Apply(Held property, const Patch& patch);
  void NoteOverwritten(size_t latest);
  void WriteBack(size_t index);
  void RefreshAll();
  void Refill(size_t loan);

  lua_State* const lua_;
  DungeonCore& core_;
  Stack& stack_;
  // Those of the innermost handler begin at `first_`.
  std::vector<Loan> loans_;
  size_t first_ = 0;
  absl::flat_hash_map<Key, size_t> latest_;
  // Whether any loan may be.
  bool overwritten_ = false;
};

}  // namespace realmkeep::script

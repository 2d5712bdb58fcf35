#pragma once

#include <absl/functional/any_invocable.h>
#include <absl/functional/function_ref.h>

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/check.h"
#include "dungeon/dispatch/subscribers.h"
#include "dungeon/objects/object_table.h"
#include "dungeon/objects/timers.h"
#include "dungeon/objects/tree.h"

namespace realmkeep {

// An object that is not in a dungeon yet.
struct NewObject {
  ObjectId id;
  uint32_t prototype = 0;
  // Null if it shares all of its state and has no timers.
  OwnStatePtr own;
  bool is_cell = false;
};

// Told of each change, undoing included, before the change is complete. It may only take note: this
// is what replication masks are kept from.
class Watcher {
 public:
  virtual ~Watcher() = default;

  // It is about to leave its place, or has come to one; it may be new, or on its way to be gone.
  virtual void OnPlaceChanged(Slot slot) = 0;
  // It has gained or lost a property.
  virtual void OnReshaped(Slot slot) = 0;
  virtual void OnFieldsChanged(Slot slot, const PropertyType& type, FieldMask fields) = 0;
};

// Every write to a dungeon's objects passes through here. It keeps the tree, the subscribers and
// the timer queue in step with the table, and feeds the save, the watcher and the undo log. It
// checks no rule and raises no event.
class Funnel {
 public:
  Funnel(ObjectTable& table, Tree& tree, Subscribers& subscribers, TimerQueue& timers)
      : table_(table), tree_(tree), subscribers_(subscribers), timers_(timers) {}

  // The id must be new to this dungeon.
  Slot Create(NewObject object, Location location);

  // With its descendants. Their slots stay readable until the activation ends.
  void Destroy(Slot slot);

  // Ends any intent to leave.
  void Move(Slot slot, const Location& to);

  void SetLeaving(Slot slot, bool leaving);
  void SetRemoving(Slot slot, bool doomed);

  // The state of a property that the object has, to write to. `fields` become overrides; with
  // none named, the watcher must assume that all change. See also OpenState.
  Message& Edit(Slot slot, const PropertyType& type, FieldMask fields);

  // Reads one field of a script's property. Reflection costs more than all else in a small handler,
  // so under a savepoint a write that follows finds the field without.
  const std::string& BytesOf(const Message& state, const google::protobuf::FieldDescriptor& field) {
    if (at_hand_.state != &state || at_hand_.field != &field || savepoints_ == 0) {
      at_hand_ = {&state, &field,
                  &state.GetReflection()->GetStringReference(state, &field, /*scratch=*/nullptr)};
    }
    return *at_hand_.bytes;
  }

  // Writes one field of a script's property. Under a savepoint that costs far less than Edit, which
  // copies all.
  void SetBytes(Slot slot, const PropertyType& type, const google::protobuf::FieldDescriptor& field,
                std::string_view bytes);

  // Puts `property` in place of the object's entry for `type`. See OwnState::Exchange.
  void SetProperty(Slot slot, const PropertyType& type, PropertyState property);

  // An empty value erases the entry.
  void SetEntry(Slot slot, StoreName name, const std::string& key, std::string value);
  void ClearStore(Slot slot, StoreName name);
  // Calls `edit(std::vector<Timer>&)` on the object's timers.
  template <class Edit>
  void EditTimers(Slot slot, Edit edit) {
    std::vector<Timer>& timers = table_.Own(slot).timers;
    OnUndo([&] { return [this, slot, old = timers] { EditTimers(slot, Assign{old}); }; });
    timers_.Remove(slot, table_[slot]);
    edit(timers);
    timers_.Add(slot, table_[slot]);
    MarkDirty(slot);
  }

  // Between activations, so it is never undone.
  void SetStamp(Slot slot, Stamp stamp) {
    table_.Own(slot).stamp = std::make_unique<Stamp>(stamp);
    MarkDirty(slot);
  }

  // Savepoints, which close in the opposite order of their opening. Open returns the mark that
  // Close needs.
  size_t Open() {
    ++savepoints_;
    at_hand_.state = nullptr;
    return undo_.size();
  }
  void Close(size_t mark, bool keep) {
    RK_DCHECK(savepoints_ > 0 && mark <= undo_.size());
    --savepoints_;
    at_hand_.state = nullptr;
    if (undo_.size() > mark) keep ? Keep() : Undo(mark);
  }

  // Logs the action that `make_undo()` returns; with no savepoint open, does not even call it.
  template <class MakeUndo>
  void OnUndo(MakeUndo make_undo) {
    if (savepoints_ > 0) undo_.emplace_back(make_undo());
  }

  // Keeps a state alive until the activation ends, for the sake of handlers that refer to it.
  Message& Retire(std::unique_ptr<Message> state) {
    return *retired_.emplace_back(std::move(state));
  }

  // Those destroyed in this activation. Undoing may have revived some.
  std::span<const Slot> destroyed() const { return destroyed_; }

  // Frees the slots of destroyed objects.
  void EndActivation();

  // Loading fills the table directly; this then enters an object into the indexes.
  void Index(Slot slot);

  // The slots that have changed since the last call.
  std::vector<Slot> TakeDirty();
  std::map<ObjectId, StoreChanges> TakeStoreChanges() { return std::exchange(store_changes_, {}); }
  bool dirty() const { return !dirty_.empty() || !noted_.empty() || !store_changes_.empty(); }

  // Calls `note(slot)` for those that have changed since the last call, and leaves them for
  // TakeDirty. Call it between activations. It may miss what was written before TrackChanges(true).
  void NoteChanges(absl::FunctionRef<void(Slot)> note);
  void TrackChanges(bool tracks) { tracks_changes_ = tracks; }

  // Null for none. While there is one, no write takes the short cut of an OpenState.
  void SetWatcher(Watcher* watcher);

 private:
  struct Assign {
    void operator()(std::vector<Timer>& timers) const { timers = value; }
    const std::vector<Timer>& value;
  };

  // What SetBytes replaced.
  struct OldBytes {
    Slot slot;
    const PropertyType* type;
    const google::protobuf::FieldDescriptor* field;
    FieldMask written;
    // How much of the end of `replaced_` it was; nothing if the field was unset.
    std::optional<size_t> size;
  };

  // The last field that BytesOf has found. Under a savepoint all other writes pass through here,
  // and they forget it.
  struct FieldAtHand {
    const Message* state = nullptr;
    const google::protobuf::FieldDescriptor* field = nullptr;
    const std::string* bytes = nullptr;
  };

  PropertyState& Unshare(Slot slot, const PropertyType& type);
  Message& EditWithoutUndo(Slot slot, const PropertyType& type, FieldMask field,
                           FieldMask& written);
  void ReplaceBytes(Message& state, const google::protobuf::FieldDescriptor& field,
                    std::string_view bytes);
  void RestoreBytes();
  void Keep();
  void Undo(size_t mark);
  FieldStore& OwnStore(Slot slot, StoreName name);
  // For an object that has come or gone.
  void NoteStores(Slot slot) {
    if (table_.StoresOf(slot) != nullptr) store_changes_[table_.id(slot)] = {.whole = true};
  }
  bool IsWithin(Slot inner, Slot outer) const;

  void MarkDirty(Slot slot) {
    if (table_[slot].dirty) return;
    table_[slot].dirty = true;
    dirty_.push_back(slot);
  }

  void NotePlace(Slot slot) {
    if (watcher_ != nullptr) watcher_->OnPlaceChanged(slot);
  }
  void NoteFields(Slot slot, const PropertyType& type, FieldMask fields) {
    if (watcher_ != nullptr) watcher_->OnFieldsChanged(slot, type, fields);
  }
  void Unindex(Slot slot);
  void Unsubscribe(Slot slot, const PropertyType& type);
  void Link(Slot slot, const Location& location, Slot next);
  void Unlink(Slot slot);
  void MoveBefore(Slot slot, const Location& to, Slot next);
  void Carry(Slot slot, const Stride& stride);
  void CarryWithContents(Slot slot, const Stride& stride);
  void Revive(Slot slot, const Location& location, Slot next);

  ObjectTable& table_;
  Tree& tree_;
  Subscribers& subscribers_;
  TimerQueue& timers_;
  Watcher* watcher_ = nullptr;

  std::vector<Slot> dirty_;
  // Those that NoteChanges has taken from `dirty_`, as a list and by slot.
  std::vector<Slot> noted_;
  std::vector<bool> is_noted_;
  bool tracks_changes_ = false;
  std::map<ObjectId, StoreChanges> store_changes_;
  std::vector<Slot> destroyed_;
  std::vector<std::unique_ptr<Message>> retired_;
  std::vector<absl::AnyInvocable<void()>> undo_;
  std::vector<OldBytes> old_bytes_;
  std::string replaced_;
  FieldAtHand at_hand_;
  // So many of the first in `undo_` must last until the activation ends, as they hold states.
  size_t pinned_ = 0;
  int& savepoints_ = table_.presences().savepoints;
};

}  // namespace realmkeep

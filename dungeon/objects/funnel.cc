#include "dungeon/objects/funnel.h"

#include <algorithm>
#include <utility>

#include "base/check.h"

namespace realmkeep {

Slot Funnel::Create(NewObject object, Location location) {
  RK_DCHECK(object.id && (location.parent == kNoSlot || table_.live(location.parent)));
  const Slot slot = table_.Allocate();
  ObjectRecord& record = table_[slot];
  table_.Identify(slot, object.id);
  record.prototype = object.prototype;
  record.own = std::move(object.own);
  record.is_cell = object.is_cell;
  table_.at(slot) = location.parent == kNoSlot ? location.at : table_.at(location.parent);
  RK_CHECK(table_.Enter(slot));
  Link(slot, location, kNoSlot);
  Index(slot);
  NotePlace(slot);
  NoteStores(slot);
  OnUndo([&] { return [this, slot] { Destroy(slot); }; });
  return slot;
}

void Funnel::Destroy(Slot slot) {
  RK_DCHECK(table_.live(slot));
  const ObjectRecord& root = table_[slot];
  OnUndo([&] {
    return [this, slot, location = Location{root.parent, table_.at(slot)}, next = root.next] {
      Revive(slot, location, next);
    };
  });
  NotePlace(slot);
  Unlink(slot);
  const size_t first = destroyed_.size();
  tree_.Walk(slot, [&](Slot member, int /*depth*/) { destroyed_.push_back(member); });
  // Backwards, because later objects tend to stand at the ends of the subscriber lists.
  for (size_t i = destroyed_.size(); i-- > first;) {
    const Slot member = destroyed_[i];
    Unindex(member);
    table_.Leave(member);
    MarkDirty(member);
  }
}

// The links inside a destroyed subtree are left as they were, for this.
void Funnel::Revive(Slot slot, const Location& location, Slot next) {
  Link(slot, location, next);
  tree_.Walk(slot, [&](Slot member, int /*depth*/) {
    RK_CHECK(table_.Enter(member));
    Index(member);
  });
  NotePlace(slot);
}

[[gnu::always_inline]] inline void Funnel::Carry(Slot slot, const Stride& stride) {
  table_.at(slot) = stride.to;
  for (const PropertyState& property : table_.ShapeOf(slot)) {
    if (property.state != nullptr) subscribers_.Move(slot, *property.type, stride);
  }
}

[[gnu::noinline]] void Funnel::CarryWithContents(Slot slot, const Stride& stride) {
  tree_.Walk(slot, [&](Slot member, int /*depth*/) { Carry(member, stride); });
}

[[gnu::always_inline]] inline void Funnel::MoveBefore(Slot slot, const Location& to, Slot next) {
  const Stride stride(table_.at(slot), to.parent == kNoSlot ? to.at : table_.at(to.parent));
  NotePlace(slot);
  if (to.parent == kNoSlot && tree_.Shift(slot, stride)) {
    MarkDirty(slot);
  } else {
    Unlink(slot);
    Link(slot, to, next);
  }
  if (stride.to == stride.from) return;
  table_[slot].first_child == kNoSlot ? Carry(slot, stride) : CarryWithContents(slot, stride);
  NotePlace(slot);
}

void Funnel::Move(Slot slot, const Location& to) {
  const ObjectRecord& record = table_[slot];
  RK_DCHECK(table_.live(slot) && !record.is_cell);
  RK_DCHECK(to.parent == kNoSlot || (table_.live(to.parent) && !IsWithin(to.parent, slot)));
  if (record.leaving) SetLeaving(slot, false);
  OnUndo([&] {
    return [this, slot, from = Location{record.parent, table_.at(slot)}, next = record.next] {
      MoveBefore(slot, from, next);
    };
  });
  MoveBefore(slot, to, kNoSlot);
}

// Siblings are saved as "after that one", so a change of links dirties the next sibling too.
void Funnel::Link(Slot slot, const Location& location, Slot next) {
  tree_.Link(slot, location, next);
  MarkDirty(slot);
  if (next != kNoSlot) MarkDirty(next);
}

void Funnel::Unlink(Slot slot) {
  if (const Slot next = table_[slot].next; next != kNoSlot) MarkDirty(next);
  tree_.Unlink(slot);
}

bool Funnel::IsWithin(Slot inner, Slot outer) const {
  while (inner != kNoSlot && inner != outer) inner = table_[inner].parent;
  return inner == outer;
}

void Funnel::SetLeaving(Slot slot, bool leaving) {
  OnUndo([&] { return [this, slot, was = table_[slot].leaving] { table_[slot].leaving = was; }; });
  table_[slot].leaving = leaving;
}

void Funnel::SetRemoving(Slot slot, bool doomed) {
  ObjectRecord& record = table_[slot];
  OnUndo([&] {
    return [this, slot, was_removing = record.removing, was_doomed = record.doomed] {
      table_[slot].removing = was_removing;
      table_[slot].doomed = was_doomed;
    };
  });
  record.removing = true;
  record.doomed = doomed;
}

[[gnu::always_inline]] inline PropertyState& Funnel::Unshare(Slot slot, const PropertyType& type) {
  RK_DCHECK(table_.StateOf(slot, type) != nullptr);
  PropertyState& property = *table_.Own(slot).Find(type);
  if (property.own == nullptr) {
    property.own = CopyOf(*property.state);
    property.state = property.own.get();
  }
  return property;
}

Message& Funnel::Edit(Slot slot, const PropertyType& type, FieldMask fields) {
  at_hand_.state = nullptr;
  PropertyState& property = Unshare(slot, type);
  OnUndo([&] {
    return [this, slot, &type, fields, old = CopyOf(*property.own), written = property.written] {
      Edit(slot, type, fields).CopyFrom(*old);
      table_.Own(slot).Find(type)->written = written;
      table_.Close(slot);
    };
  });
  NoteFields(slot, type, fields == 0 ? kAllFields : fields);
  property.written |= fields;
  MarkDirty(slot);
  if (watcher_ == nullptr)
    table_.Open(slot, {property.own.get(), static_cast<uint32_t>(property.written), type.number});
  return *property.own;
}

[[gnu::noinline]] Message& Funnel::EditWithoutUndo(Slot slot, const PropertyType& type,
                                                   FieldMask field, FieldMask& written) {
  written = Unshare(slot, type).written;
  const int open = std::exchange(savepoints_, 0);
  Message& state = Edit(slot, type, field);
  savepoints_ = open;
  return state;
}

[[gnu::noinline]] void Funnel::ReplaceBytes(Message& state,
                                            const google::protobuf::FieldDescriptor& field,
                                            std::string_view bytes) {
  at_hand_.state = nullptr;
  // Or a field that was once long would keep its room.
  state.GetReflection()->ClearField(&state, &field);
  state.GetReflection()->SetString(&state, &field, std::string(bytes));
}

void Funnel::SetBytes(Slot slot, const PropertyType& type,
                      const google::protobuf::FieldDescriptor& field, std::string_view bytes) {
  const FieldMask bit = FieldBit(field.number());
  const OpenState& open = table_.open_state(slot);
  FieldMask written = kAllFields;
  const bool is_open = open.type == type.number && (open.fields & bit) != 0;
  Message& state = is_open ? *open.state : EditWithoutUndo(slot, type, bit, written);
  // A field that keeps its size is written in place.
  const std::string& present = BytesOf(state, field);
  auto* const own =
      &present != &field.default_value_string() ? const_cast<std::string*>(&present) : nullptr;
  RK_DCHECK((own != nullptr) == state.GetReflection()->HasField(state, &field));
  OnUndo([&] {
    old_bytes_.push_back(
        {slot, &type, &field, written, own != nullptr ? std::optional(own->size()) : std::nullopt});
    if (own != nullptr) replaced_ += *own;
    return [this] { RestoreBytes(); };
  });
  if (own != nullptr && own->size() == bytes.size())
    return void(bytes.copy(own->data(), bytes.size()));
  ReplaceBytes(state, field, bytes);
}

void Funnel::RestoreBytes() {
  RK_DCHECK(!old_bytes_.empty());
  auto& [slot, type, field, written, size] = old_bytes_.back();
  PropertyState& property = Unshare(slot, *type);
  Message& state = *property.own;
  NoteFields(slot, *type, FieldBit(field->number()));
  property.written &= written;
  table_.Close(slot);
  if (size) {
    ReplaceBytes(state, *field, std::string_view(replaced_).substr(replaced_.size() - *size));
    replaced_.resize(replaced_.size() - *size);
  } else {
    state.GetReflection()->ClearField(&state, field);
  }
  old_bytes_.pop_back();
}

void Funnel::SetProperty(Slot slot, const PropertyType& type, PropertyState property) {
  RK_DCHECK(property.type == nullptr || property.type == &type);
  at_hand_.state = nullptr;
  const bool has = property.state != nullptr;
  PropertyState old = table_.Own(slot).Exchange(type, std::move(property));
  const bool had = old.state != nullptr;
  table_.Close(slot);
  table_[slot].reshaped = true;
  if (has && !had) subscribers_.Add(slot, type, table_.at(slot));
  if (had && !has) Unsubscribe(slot, type);
  MarkDirty(slot);
  NoteFields(slot, type, kAllFields);
  if (has != had && watcher_ != nullptr) watcher_->OnReshaped(slot);
  if (savepoints_ > 0) {
    undo_.emplace_back([this, slot, &type, old = std::move(old)]() mutable {
      SetProperty(slot, type, std::move(old));
    });
    pinned_ = undo_.size();
  } else if (old.own != nullptr) {
    Retire(std::move(old.own));
  }
}

FieldStore& Funnel::OwnStore(Slot slot, StoreName name) {
  std::unique_ptr<FieldStores>& stores = table_.Own(slot).stores;
  if (stores == nullptr) stores = std::make_unique<FieldStores>();
  if (tracks_changes_) MarkDirty(slot);
  return (*stores)[name];
}

void Funnel::SetEntry(Slot slot, StoreName name, const std::string& key, std::string value) {
  std::string old = OwnStore(slot, name).Exchange(key, std::move(value));
  StoreChanges& changes = store_changes_[table_.id(slot)];
  if (!changes.whole) changes.keys[name].insert(key);
  OnUndo([&] {
    return [this, slot, name, key, old = std::move(old)]() mutable {
      OwnStore(slot, name).Exchange(key, std::move(old));
    };
  });
}

void Funnel::ClearStore(Slot slot, StoreName name) {
  if (table_.FindStore(slot, name) == nullptr) return;
  FieldStore old = std::exchange(OwnStore(slot, name), {});
  NoteStores(slot);
  OnUndo([&] {
    return [this, slot, name, old = std::move(old)]() mutable {
      OwnStore(slot, name) = std::move(old);
    };
  });
}

void Funnel::Keep() {
  if (savepoints_ > 0) return;
  while (undo_.size() > pinned_) undo_.pop_back();
  old_bytes_.clear();
  replaced_.clear();
}

void Funnel::Undo(size_t mark) {
  // Undoing is not itself logged.
  const int open = std::exchange(savepoints_, 0);
  for (; undo_.size() > mark; undo_.pop_back()) undo_.back()();
  savepoints_ = open;
  pinned_ = std::min(pinned_, mark);
}

void Funnel::EndActivation() {
  RK_CHECK(savepoints_ == 0);
  undo_.clear();
  pinned_ = 0;
  retired_.clear();
  constexpr size_t kMostKept = 1024;
  if (replaced_.capacity() > kMostKept) replaced_.shrink_to_fit();
  for (const Slot slot : destroyed_) {
    // Undoing may have revived it, or listed it twice.
    if (table_.live(slot) || !table_.id(slot)) continue;
    NoteStores(slot);
    table_.Free(slot);
  }
  destroyed_.clear();
}

void Funnel::Index(Slot slot) {
  const auto alike = [](const PropertyState& own, const PropertyState& shared) {
    return own.type == shared.type && own.state != nullptr;
  };
  table_[slot].reshaped =
      table_[slot].own != nullptr &&
      !std::ranges::equal(table_.PropertiesOf(slot), table_.PrototypeOf(slot).properties, alike);
  for (const PropertyState& property : table_.PropertiesOf(slot)) {
    if (property.state != nullptr) subscribers_.Add(slot, *property.type, table_.at(slot));
  }
  timers_.Add(slot, table_[slot]);
}

void Funnel::Unindex(Slot slot) {
  for (const PropertyState& property : table_.PropertiesOf(slot)) {
    if (property.state != nullptr) Unsubscribe(slot, *property.type);
  }
  timers_.Remove(slot, table_[slot]);
}

void Funnel::Unsubscribe(Slot slot, const PropertyType& type) {
  subscribers_.Remove(slot, type, table_.at(slot));
  ++table_.presences().upsets;
}

std::vector<Slot> Funnel::TakeDirty() {
  // A commit is cut only between activations.
  RK_CHECK(savepoints_ == 0 && undo_.empty() && destroyed_.empty());
  for (const Slot slot : std::exchange(noted_, {})) {
    is_noted_[slot] = false;
    MarkDirty(slot);
  }
  for (const Slot slot : dirty_) {
    RK_DCHECK(table_[slot].dirty && !(table_.live(slot) && table_[slot].leaving));
    table_[slot].dirty = false;
  }
  table_.CloseAll(dirty_);
  return std::exchange(dirty_, {});
}

void Funnel::NoteChanges(absl::FunctionRef<void(Slot)> note) {
  is_noted_.resize(table_.slot_count());
  table_.CloseAll(dirty_);
  for (const Slot slot : dirty_) {
    table_[slot].dirty = false;
    if (!is_noted_[slot]) noted_.push_back(slot);
    is_noted_[slot] = true;
    note(slot);
  }
  dirty_.clear();
}

void Funnel::SetWatcher(Watcher* watcher) {
  watcher_ = watcher;
  // Only these can be open.
  table_.CloseAll(dirty_);
}

}  // namespace realmkeep

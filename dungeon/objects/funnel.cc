#include "dungeon/objects/funnel.h"

#include <algorithm>
#include <utility>

#include "base/check.h"

namespace realmkeep {

Slot Funnel::Create(NewObject object, Location location) {
  RK_DCHECK(object.id && (location.parent == kNoSlot || table_.live(location.parent)));
  const Slot slot = table_.Allocate();
  ObjectRecord& record = table_[slot];
  record.id = object.id;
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

void Funnel::MoveBefore(Slot slot, const Location& to, Slot next) {
  const Position from = table_.at(slot);
  const Position at = to.parent == kNoSlot ? to.at : table_.at(to.parent);
  NotePlace(slot);
  Unlink(slot);
  Link(slot, to, next);
  if (at == from) return;
  tree_.Walk(slot, [&](Slot member, int /*depth*/) {
    table_.at(member) = at;
    for (const PropertyState& property : table_.ShapeOf(member)) {
      if (property.state != nullptr && !property.type->subscriptions.empty()) {
        subscribers_.Move(member, *property.type, from, at);
      }
    }
  });
  NotePlace(slot);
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
  PropertyState& property = Unshare(slot, type);
  OnUndo([&] {
    return [this, slot, &type, fields, old = CopyOf(*property.own), written = property.written] {
      Edit(slot, type, fields).CopyFrom(*old);
      table_.Own(slot).Find(type)->written = written;
      CloseState(slot);
    };
  });
  NoteFields(slot, type, fields == 0 ? kAllFields : fields);
  property.written |= fields;
  MarkDirty(slot);
  if (watcher_ == nullptr && type.number <= UINT16_MAX) {
    Presence& presence = table_.presence(slot);
    presence.open_state = property.own.get();
    presence.open_fields = static_cast<uint32_t>(property.written);
    presence.open_type = type.number;
  }
  return *property.own;
}

void Funnel::SetBytes(Slot slot, const PropertyType& type,
                      const google::protobuf::FieldDescriptor& field, std::string bytes) {
  const FieldMask bit = FieldBit(field.number());
  const Presence& presence = table_.presence(slot);
  Message* state = presence.open_state;
  FieldMask written = kAllFields;
  if (state == nullptr || presence.open_type != type.number || (presence.open_fields & bit) == 0) {
    written = Unshare(slot, type).written;
    // Its own undo would copy the whole state.
    const int open = std::exchange(savepoints_, 0);
    state = &Edit(slot, type, bit);
    savepoints_ = open;
  }
  const google::protobuf::Reflection& access = *state->GetReflection();
  OnUndo([&] {
    OldBytes& old = old_bytes_.emplace_back(slot, &type, &field, written);
    if (access.HasField(*state, &field)) old.bytes = access.GetString(*state, &field);
    return [this] { RestoreBytes(); };
  });
  access.SetString(state, &field, std::move(bytes));
}

void Funnel::RestoreBytes() {
  RK_DCHECK(!old_bytes_.empty());
  auto& [slot, type, field, written, bytes] = old_bytes_.back();
  PropertyState& property = Unshare(slot, *type);
  Message& state = *property.own;
  NoteFields(slot, *type, FieldBit(field->number()));
  property.written &= written;
  CloseState(slot);
  if (bytes) {
    state.GetReflection()->SetString(&state, field, *std::move(bytes));
  } else {
    state.GetReflection()->ClearField(&state, field);
  }
  old_bytes_.pop_back();
}

void Funnel::SetProperty(Slot slot, const PropertyType& type, PropertyState property) {
  RK_DCHECK(property.type == nullptr || property.type == &type);
  const bool has = property.state != nullptr;
  PropertyState old = table_.Own(slot).Exchange(type, std::move(property));
  const bool had = old.state != nullptr;
  CloseState(slot);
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
  StoreChanges& changes = store_changes_[table_[slot].id];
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

size_t Funnel::Open() {
  ++savepoints_;
  return undo_.size();
}

void Funnel::Close(size_t mark, bool keep) {
  // Savepoints close in the opposite order of their opening.
  RK_DCHECK(savepoints_ > 0 && mark <= undo_.size());
  --savepoints_;
  if (!keep) {
    // Undoing is not itself logged.
    const int open = std::exchange(savepoints_, 0);
    for (; undo_.size() > mark; undo_.pop_back()) undo_.back()();
    savepoints_ = open;
    pinned_ = std::min(pinned_, mark);
  } else if (savepoints_ == 0) {
    undo_.resize(pinned_);
    old_bytes_.clear();
  }
}

void Funnel::EndActivation() {
  RK_CHECK(savepoints_ == 0);
  undo_.clear();
  pinned_ = 0;
  retired_.clear();
  for (const Slot slot : destroyed_) {
    // Undoing may have revived it, or listed it twice.
    if (table_.live(slot) || !table_[slot].id) continue;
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
    CloseState(slot);
  }
  return std::exchange(dirty_, {});
}

void Funnel::NoteChanges(absl::FunctionRef<void(Slot)> note) {
  is_noted_.resize(table_.slot_count());
  for (const Slot slot : dirty_) {
    table_[slot].dirty = false;
    CloseState(slot);
    if (!is_noted_[slot]) noted_.push_back(slot);
    is_noted_[slot] = true;
    note(slot);
  }
  dirty_.clear();
}

void Funnel::SetWatcher(Watcher* watcher) {
  watcher_ = watcher;
  // Only these can be open.
  for (const Slot slot : dirty_) CloseState(slot);
}

}  // namespace realmkeep

#include "realm/replay/object_history.h"

#include <set>
#include <utility>

#include "dungeon/save/store_codec.h"

namespace realmkeep::replay {
namespace {

constexpr const char* kExistence = "object";
constexpr const char* kPlace = "place";

std::string FieldName(const PropertyType& type, const FieldDescriptor& field) {
  return type.name + '.' + field.name();
}

}  // namespace

void ObjectHistory::Begin(DungeonCore& core) {
  core_ = &core;
  core.funnel.SetWatcher(this);
  if (!portrait_) portrait_ = Portray();
  was_seen_ |= !portrait_->empty();
  writers_.clear();
}

std::vector<ObjectHistory::Change> ObjectHistory::End(DungeonCore& core) {
  core_ = &core;
  core.funnel.SetWatcher(nullptr);
  Portrait after = Portray(), before = std::exchange(portrait_, after).value_or(Portrait());
  was_seen_ |= !after.empty();
  std::set<std::string> fields;
  if (before.empty() != after.empty()) {
    fields = {kExistence, kPlace};
  } else {
    for (const Portrait* portrait : {&before, &after}) {
      for (const auto& [field, value] : *portrait) fields.insert(field);
    }
  }
  std::vector<Change> changes;
  for (const std::string& field : fields) {
    const std::string& from = before.try_emplace(field, "null").first->second;
    const std::string& to = after.try_emplace(field, "null").first->second;
    if (from != to) changes.push_back({field, from, to, writers_[field]});
  }
  return changes;
}

void ObjectHistory::OnPlaceChanged(Slot slot) {
  if (core_->table.id(slot) == id_) writers_[kExistence] = writers_[kPlace] = Writer();
}

void ObjectHistory::OnFieldsChanged(Slot slot, const PropertyType& type, FieldMask fields) {
  if (core_->table.id(slot) != id_) return;
  const std::string writer = writers_[type.name] = Writer();
  const google::protobuf::Descriptor& state = *type.defaults->GetDescriptor();
  for (int i = 0; i < state.field_count(); ++i) {
    if ((fields & FieldBit(state.field(i)->number())) != 0)
      writers_[FieldName(type, *state.field(i))] = writer;
  }
}

// A script may have set off a native handler, and then both are of interest.
std::string ObjectHistory::Writer() const {
  const PropertyType* const running = core_->dispatcher.running();
  std::string script = core_->script_state != nullptr ? core_->script_state->DescribeRunning() : "";
  if (running == nullptr || running->origin == internal::Origin::kScript) return script;
  return script.empty() ? running->name : fmt::format("{}, from {}", running->name, script);
}

ObjectHistory::Portrait ObjectHistory::Portray() const {
  const ObjectTable& table = core_->table;
  const Slot slot = table.Find(id_);
  if (slot == kNoSlot) return {};
  const Slot holder = table[slot].parent;
  Portrait portrait{{kExistence, Json(table.PrototypeOf(slot).name).text()},
                    {kPlace, Json(holder != kNoSlot ? "inside " + core_->Describe(holder)
                                                    : table.at(slot).ToString())
                                 .text()}};
  for (const PropertyState& property : table.PropertiesOf(slot)) {
    if (property.state == nullptr) continue;
    const PropertyType& type = *property.type;
    portrait[type.name] = "true";
    const google::protobuf::Descriptor& state = *property.state->GetDescriptor();
    for (int i = 0; i < state.field_count(); ++i) {
      portrait[FieldName(type, *state.field(i))] =
          ToJson(ReadWholeField(table, slot, type, *state.field(i))).text();
    }
  }
  return portrait;
}

}  // namespace realmkeep::replay

#include "realm/link/packing.h"

#include <absl/container/flat_hash_map.h>

#include <algorithm>
#include <map>

#include "base/limits.h"
#include "base/phrasebook.h"
#include "base/status.h"
#include "dungeon/objects/character.h"
#include "dungeon/objects/field_store.h"
#include "dungeon/save/object_codec.h"
#include "dungeon/schema/patch.h"
#include "dungeon/schema/value.h"
#include "proto/fields.h"
#include "proto/kit.pb.h"
#include "proto/serialized.h"
#include "realm/link/identity.h"

namespace realmkeep::links {
namespace {

ObjectId HomeIdOf(const proto::Object& visitor) {
  return {visitor.passport().id_high(), visitor.passport().id_low()};
}

// The entries of a store cross as a table in its field, which wins where it has an entry too.
void AddEntries(const proto::StoreEntries& store, proto::Value& value) {
  const proto::Value::Table written = std::exchange(*value.mutable_table(), {});
  FieldStore merged;
  for (int i = 0; i < store.keys_size(); ++i) merged.Exchange(store.keys(i), store.values(i));
  ForEachEntry(written, [&](const proto::Value& key, const proto::Value& entry) {
    if (const auto bytes = StoreKey(key)) merged.Exchange(*bytes, Serialized(entry));
    return absl::OkStatus();
  }).IgnoreError();
  for (const auto& [key, entry] : merged.entries()) {
    *value.mutable_table()->add_keys() = KeyOfStoreKey(key);
    value.mutable_table()->add_values()->ParseFromString(entry);
  }
}

class Packer {
 public:
  Packer(const Catalog& catalog, const Terms& terms, const proto::Blueprint& traveller,
         Duration now)
      : catalog_(catalog), terms_(terms), now_(now) {
    for (const proto::Object& object : traveller.objects())
      numbers_.emplace(IdOf(object), numbers_.size() + 1);
  }

  absl::Status Write(const proto::Object& object, Manifest::Thing& thing) const {
    const Prototype& prototype = catalog_[object.prototype()];
    if (object.has_passport() && !IsFrom(object, terms_.key())) {
      return catalog_.phrases().Refusal(
          "link.third_realm", {{"thing", prototype.name}, {"home", object.passport().realm()}});
    }
    SetId(object.has_passport() ? HomeIdOf(object) : IdOf(object), *thing.mutable_id());
    thing.set_is_homebound(object.has_passport());
    thing.set_prototype(prototype.name);
    if (object.has_parent()) thing.set_parent(object.parent());

    std::vector<Patch> patches;
    for (const Prototype::Inherited& inherited : prototype.inherited)
      MergePatch(patches, {.type = inherited.type});
    for (const proto::Patch& saved : object.patches()) {
      RK_ASSIGN_OR_RETURN(const Patch patch, Patch::FromProto(saved, catalog_.types()));
      MergePatch(patches, patch);
    }
    for (const Patch& patch : patches) {
      const FieldMask kept = KeptFields(terms_, *patch.type, IsCharacter(IdOf(object)));
      if (kept == kAllFields) continue;
      Manifest::Property& property = *thing.add_properties();
      property.set_name(patch.type->name);
      if (patch.removed) {
        property.set_is_removed(true);
        continue;
      }
      if (prototype.Find(*patch.type) == nullptr) property.set_is_added(true);
      RK_RETURN_IF_ERROR(WriteFields(object, patch, kept, property));
      WriteTimers(object, *patch.type, property);
    }
    return absl::OkStatus();
  }

 private:
  ObjectId NumberOf(ObjectId id) const {
    const auto found = numbers_.find(id);
    return found != numbers_.end() ? ObjectId{0, found->second} : ObjectId();
  }

  absl::Status WriteFields(const proto::Object& object, const Patch& patch, FieldMask kept,
                           Manifest::Property& property) const {
    const PropertyType& type = *patch.type;
    const std::unique_ptr<Message> state = patch.Over(catalog_[object.prototype()].BaseOf(type));
    if (state == nullptr) return Damaged("the state of its {} does not parse", type.name);
    FieldMask fields = patch.fields;
    // Or a realm whose prototype has another count would make more of it, or less.
    if (type.defaults == &proto::Stack::default_instance())
      fields |= FieldBit(proto::Stack::kCountFieldNumber);
    std::map<int, const proto::StoreEntries*> stores;
    for (const proto::StoreEntries& store : object.stores()) {
      if (store.type() != type.number) continue;
      stores[static_cast<int>(store.field())] = &store;
      fields |= FieldBit(static_cast<int>(store.field()));
    }
    const google::protobuf::Descriptor& descriptor = *state->GetDescriptor();
    for (int i = 0; i < descriptor.field_count(); ++i) {
      const FieldDescriptor& field = *descriptor.field(i);
      if ((fields & ~kept & FieldBit(field.number())) == 0) continue;
      Manifest::Field& written = *property.add_fields();
      written.set_name(field.name());
      proto::Value& value = *written.mutable_value() = ReadField(*state, field);
      if (stores.contains(field.number())) AddEntries(*stores[field.number()], value);
      TranslateIds(value, [this](ObjectId id) { return NumberOf(id); });
    }
    return absl::OkStatus();
  }

  void WriteTimers(const proto::Object& object, const PropertyType& type,
                   Manifest::Property& property) const {
    for (const proto::Timer& timer : object.timers()) {
      const std::string name =
          TranslateId(timer.name(), [this](ObjectId id) { return NumberOf(id); });
      // One that is named after an object that stays has no meaning there.
      if (timer.type() != type.number || name.empty() != timer.name().empty()) continue;
      Manifest::Timer& written = *property.add_timers();
      written.set_name(name);
      written.set_delay_us(timer.due_us() - (timer.counts_downtime() ? now_.count() : 0));
      written.set_period_us(static_cast<int64_t>(timer.period_us()));
      written.set_counts_downtime(timer.counts_downtime());
    }
  }

  const Catalog& catalog_;
  const Terms& terms_;
  const Duration now_;
  absl::flat_hash_map<ObjectId, uint64_t> numbers_;
};

absl::Status CheckShape(const Phrasebook& phrases, const proto::Blueprint& traveller) {
  if (std::cmp_greater(traveller.objects_size(), limits::kMaxCrossingObjects))
    return phrases.Refusal("link.too_many_things", {{"most", limits::kMaxCrossingObjects}});
  std::vector<int> depths;
  for (const proto::Object& object : traveller.objects()) {
    if (object.has_parent() && IsCharacter(IdOf(object)))
      return phrases.Refusal("link.carried_character");
    if (depths.emplace_back(object.has_parent() ? depths[object.parent()] + 1 : 0) >
        limits::kMaxCrossingDepth) {
      return phrases.Refusal("link.too_deep", {{"most", limits::kMaxCrossingDepth}});
    }
  }
  return absl::OkStatus();
}

}  // namespace

bool IsFrom(const proto::Object& object, std::string_view home) {
  return object.has_passport() && VisitorId(home, HomeIdOf(object)) == IdOf(object);
}

absl::StatusOr<std::string> Pack(const Catalog& catalog, const Terms& terms,
                                 const proto::Blueprint& traveller, const std::string& account,
                                 Duration now) {
  const Phrasebook& phrases = catalog.phrases();
  RK_RETURN_IF_ERROR(CheckShape(phrases, traveller));
  Manifest manifest;
  if (const proto::Object& root = traveller.objects(0);
      IsCharacter(IdOf(root)) && !root.has_passport()) {
    if (account.empty()) return phrases.Refusal("link.no_account");
    manifest.set_account(account);
  }
  if (traveller.crossing().is_sent_home()) manifest.set_is_sent_home(true);
  const Packer packer(catalog, terms, traveller, now);
  for (const proto::Object& object : traveller.objects())
    RK_RETURN_IF_ERROR(packer.Write(object, *manifest.add_things()));
  if (manifest.ByteSizeLong() > limits::kMaxCrossingBytes)
    return phrases.Refusal("link.too_large", {{"most", limits::kMaxCrossingBytes}});
  // An offer that is a breach would close the link each time that it opened.
  std::string bytes = Serialized(manifest);
  RK_RETURN_IF_ERROR(ParseManifest(bytes).status());
  return bytes;
}

proto::RollEntry LeftBehind(const Catalog& catalog, const Terms& terms,
                            const proto::Object& object) {
  const auto kept_of = [&](uint32_t type) {
    const PropertyType& property = *catalog.types().FindByNumber(type);
    // What may not come back must be there to be put back.
    return KeptFields(terms, property, IsCharacter(IdOf(object))) |
           (object.has_passport() ? 0 : FieldsNamedIn(terms.refuses(), property));
  };
  proto::RollEntry entry;
  entry.set_catalog_revision(catalog.revision());
  proto::Object& kept = *entry.mutable_kept();
  kept.set_id_high(object.id_high());
  kept.set_id_low(object.id_low());
  kept.set_prototype(object.prototype());
  if (object.has_stamp()) *kept.mutable_stamp() = object.stamp();
  for (const proto::Patch& patch : object.patches()) {
    entry.add_patched(patch.type());
    const FieldMask fields = kept_of(patch.type());
    if (fields != kAllFields && (patch.fields() & fields) == 0) continue;
    proto::Patch& part = *kept.add_patches() = patch;
    part.set_fields(patch.fields() & fields);
    part.set_state(SelectFields(patch.state(), fields));
  }
  for (const proto::Timer& timer : object.timers()) {
    if (kept_of(timer.type()) == kAllFields) *kept.add_timers() = timer;
  }
  for (const proto::StoreEntries& store : object.stores()) {
    if ((kept_of(store.type()) & FieldBit(static_cast<int>(store.field()))) != 0)
      *kept.add_stores() = store;
  }
  return entry;
}

}  // namespace realmkeep::links

#include "dungeon/save/store_codec.h"

#include "base/status.h"
#include "dungeon/save/object_codec.h"
#include "proto/serialized.h"

namespace realmkeep {
namespace {

proto::StoreEntries& AddStore(StoreName name, SavedStores& out) {
  proto::StoreEntries& saved = *out.Add();
  saved.set_type(name.type);
  saved.set_field(name.field);
  return saved;
}

proto::Commit::Stores& AddChange(ObjectId id, bool whole, proto::Commit& commit) {
  proto::Commit::Stores& change = *commit.add_stores();
  change.set_id_high(id.high);
  change.set_id_low(id.low);
  if (whole) change.set_whole(true);
  return change;
}

}  // namespace

void EncodeStores(const FieldStores& stores, SavedStores& out) {
  for (const auto& [name, store] : stores) {
    if (store.entries().empty()) continue;
    proto::StoreEntries& saved = AddStore(name, out);
    for (const auto& [key, value] : store.entries()) {
      saved.add_keys(key);
      saved.add_values(value);
    }
  }
}

absl::Status DecodeStores(const SavedStores& saved, std::unique_ptr<FieldStores>& stores) {
  for (const proto::StoreEntries& entries : saved) {
    if (entries.keys_size() != entries.values_size())
      return Damaged("a store has keys without values");
    if (stores == nullptr) stores = std::make_unique<FieldStores>();
    FieldStore& store = (*stores)[{entries.type(), entries.field()}];
    for (int i = 0; i < entries.keys_size(); ++i)
      store.Exchange(entries.keys(i), entries.values(i));
  }
  return absl::OkStatus();
}

void CutStores(const ObjectTable& table, const std::map<ObjectId, StoreChanges>& changes,
               proto::Commit& commit) {
  for (const auto& [id, changed] : changes) {
    SavedStores& out = *AddChange(id, changed.whole, commit).mutable_stores();
    const Slot slot = table.Find(id);
    if (slot == kNoSlot || table.StoresOf(slot) == nullptr) continue;
    if (changed.whole) EncodeStores(*table.StoresOf(slot), out);
    for (const auto& [name, keys] : changed.keys) {
      const FieldStore::Entries& entries = table.FindStore(slot, name)->entries();
      proto::StoreEntries& saved = AddStore(name, out);
      for (const std::string& key : keys) {
        const auto entry = entries.find(key);
        saved.add_keys(key);
        saved.add_values(entry != entries.end() ? entry->second : "");
      }
    }
  }
}

absl::Status FoldStores(proto::Commit& commit) {
  if (commit.stores().empty()) return absl::OkStatus();
  std::map<ObjectId, std::unique_ptr<FieldStores>> latest;
  for (const proto::Commit::Stores& change : commit.stores()) {
    std::unique_ptr<FieldStores>& stores = latest[{change.id_high(), change.id_low()}];
    if (change.whole()) stores.reset();
    RK_RETURN_IF_ERROR(DecodeStores(change.stores(), stores));
  }
  commit.clear_stores();
  for (const proto::Object& object : commit.objects()) {
    const auto found = latest.find(IdOf(object));
    if (found == latest.end() || found->second == nullptr) continue;
    EncodeStores(*found->second, *AddChange(IdOf(object), /*whole=*/true, commit).mutable_stores());
  }
  return absl::OkStatus();
}

proto::Value ReadWholeField(const ObjectTable& table, Slot slot, const PropertyType& type,
                            const FieldDescriptor& field) {
  proto::Value written = ReadField(*table.StateOf(slot, type), field);
  const FieldStore* store =
      table.FindStore(slot, {type.number, static_cast<uint32_t>(field.number())});
  if (store == nullptr ||
      (!written.has_table() && written.kind_case() != proto::Value::KIND_NOT_SET))
    return written;

  // A table in the field itself is yet to be laid over the entries.
  FieldStore merged = *store;
  ForEachEntry(written.table(), [&](const proto::Value& key, const proto::Value& value) {
    if (const auto bytes = StoreKey(key)) merged.Exchange(*bytes, Serialized(value));
    return absl::OkStatus();
  }).IgnoreError();
  proto::Value whole;
  proto::Value::Table& entries = *whole.mutable_table();
  for (const auto& [key, value] : merged.entries()) {
    *entries.add_keys() = KeyOfStoreKey(key);
    entries.add_values()->ParseFromString(value);
  }
  return whole;
}

}  // namespace realmkeep

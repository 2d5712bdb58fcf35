// Stores, for scripts.

#include "base/limits.h"
#include "dungeon/script/api.h"
#include "dungeon/script/engine.h"
#include "dungeon/script/values.h"
#include "proto/fields.h"
#include "proto/serialized.h"

namespace realmkeep::script {
namespace {

constexpr int kStepsPerEntry = 20;

std::string CheckStoreKey(lua_State* lua, proto::Value key) {
  if (key.has_object()) key.set_text(IdOf(key.object()).ToString());
  if (key.text().size() > limits::kMaxStoreKeyBytes)
    Fail(lua, "a store's key may have {} bytes", limits::kMaxStoreKeyBytes);
  std::optional<std::string> bytes = StoreKey(key);
  if (!bytes)
    Fail(lua, "a store's key is a number, a string, or an object, which stands for its id");
  return *std::move(bytes);
}

std::string StoreKeyAt(Engine& engine, int index) {
  luaL_checkany(engine.lua(), index);
  return CheckStoreKey(engine.lua(), ValueAt(engine.lua(), index, &engine.stack()));
}

// As with any field, a write to a property that is gone is lost.
bool IsThere(Engine& engine, Held property) {
  return engine.core().table.live(property.slot) &&
         engine.core().table.StateOf(property.slot, property.type) != nullptr;
}

void WriteEntry(Engine& engine, HeldStore store, const std::string& key, std::string value) {
  engine.vm().Charge(kStepsPerEntry + std::ssize(value) / 8);
  size_t before = 0;
  if (const FieldStore* entries =
          engine.core().table.FindStore(store.property.slot, store.name())) {
    const auto old = entries->entries().find(key);
    if (old != entries->entries().end())
      before = limits::kStoreEntryOverheadBytes + key.size() + old->second.size();
  }
  if (!value.empty())
    engine.fields().CheckRoom(limits::kStoreEntryOverheadBytes + key.size() + value.size(), before);
  engine.core().funnel.SetEntry(store.property.slot, store.name(), key, std::move(value));
}

void WriteEntries(Engine& engine, HeldStore store, const proto::Value::Table& table) {
  ForEachEntry(table, [&](const proto::Value& key, const proto::Value& value) {
    WriteEntry(engine, store, CheckStoreKey(engine.lua(), key), Serialized(value));
    return absl::OkStatus();
  }).IgnoreError();
}

// The field itself holds a table if a file or an admin wrote one, or if it was no store before.
// That is laid over the entries, and the field is emptied. Writing the field is also what makes the
// object keep the property, should its prototype lose it.
void TakeInField(Engine& engine, HeldStore store, bool is_for_writing) {
  const auto [slot, type] = store.property;
  const proto::Value written = ReadField(*engine.core().table.StateOf(slot, type), store.field);
  if (written.kind_case() == proto::Value::KIND_NOT_SET) return;
  if (!is_for_writing && written.table().ByteSizeLong() == 0) return;
  WriteEntries(engine, store, written.table());
  engine.core().funnel.SetBytes(slot, type, store.field, "");
}

const FieldStore& StoreToRead(Engine& engine, int index) {
  static const auto* const empty = new FieldStore;
  const HeldStore store = engine.stack().StoreAt(index);
  if (IsThere(engine, store.property)) TakeInField(engine, store, /*is_for_writing=*/false);
  const FieldStore* found = engine.core().table.FindStore(store.property.slot, store.name());
  return found != nullptr ? *found : *empty;
}

int64_t MostAt(Engine& engine, int index) {
  return lua_isnoneornil(engine.lua(), index) ? INT64_MAX
                                              : engine.stack().IntegerAt(index, 0, INT64_MAX);
}

// To the list on top.
void AppendEntry(Engine& engine, const std::string& key, const std::string& value) {
  lua_State* const lua = engine.lua();
  engine.vm().Charge(kStepsPerEntry);
  lua_createtable(lua, 0, 2);
  PushValue(lua, KeyOfStoreKey(key), engine.stack());
  lua_setfield(lua, -2, "key");
  PushEncoded(lua, value, engine.stack());
  lua_setfield(lua, -2, "value");
  lua_rawseti(lua, -2, static_cast<lua_Integer>(lua_rawlen(lua, -2)) + 1);
}

int GetEntry(Engine& engine) {
  const FieldStore::Entries& entries = StoreToRead(engine, 1).entries();
  const auto found = entries.find(StoreKeyAt(engine, 2));
  found != entries.end() ? PushEncoded(engine.lua(), found->second, engine.stack())
                         : lua_pushnil(engine.lua());
  return 1;
}

int SetEntry(Engine& engine) {
  const HeldStore store = engine.stack().StoreAt(1);
  const std::string key = StoreKeyAt(engine, 2);
  // Erasing takes a nil that is spelled out.
  luaL_checkany(engine.lua(), 3);
  std::string value = Encode(engine.lua(), 3, &engine.stack());
  if (!IsThere(engine, store.property)) return 0;
  TakeInField(engine, store, /*is_for_writing=*/true);
  WriteEntry(engine, store, key, std::move(value));
  return 0;
}

int CountEntries(Engine& engine) {
  return engine.stack().Return(StoreToRead(engine, 1).entries().size());
}

int RangeOfEntries(Engine& engine) {
  const FieldStore::Entries& entries = StoreToRead(engine, 1).entries();
  auto entry = lua_isnoneornil(engine.lua(), 2) ? entries.begin()
                                                : entries.lower_bound(StoreKeyAt(engine, 2));
  int64_t most = MostAt(engine, 3);
  lua_newtable(engine.lua());
  for (; entry != entries.end() && most > 0; ++entry, --most)
    AppendEntry(engine, entry->first, entry->second);
  return 1;
}

int TopEntries(Engine& engine) {
  const FieldStore& store = StoreToRead(engine, 1);
  int64_t most = MostAt(engine, 2);
  lua_newtable(engine.lua());
  if (store.entries().empty()) return 1;
  for (const auto& [rank, key] : store.ranking()) {
    if (most-- == 0) break;
    AppendEntry(engine, key, store.entries().at(key));
  }
  return 1;
}

constexpr Function kStoreMethods[] = {{"count", CountEntries},
                                      {"get", GetEntry, kStepsPerEntry},
                                      {"range", RangeOfEntries},
                                      {"set", SetEntry},
                                      {"top", TopEntries}};

}  // namespace

std::span<const Function> StoreMethods() { return kStoreMethods; }

void AssignStore(Engine& engine, HeldStore store, int value) {
  FieldStore::Entries copied;
  proto::Value given;
  if (engine.stack().KindAt(value) == Stack::Kind::kStore) {
    copied = StoreToRead(engine, value).entries();
  } else if (lua_istable(engine.lua(), value)) {
    given = ValueAt(engine.lua(), value, &engine.stack());
  } else {
    Fail(engine.lua(),
         "{}.{} is a store, so it takes a table of entries; write one with :set(key, value)",
         store.property.type.name, store.field.name());
  }
  if (!IsThere(engine, store.property)) return;
  engine.core().funnel.SetBytes(store.property.slot, store.property.type, store.field, "");
  engine.core().funnel.ClearStore(store.property.slot, store.name());
  WriteEntries(engine, store, given.table());
  for (auto& [key, bytes] : copied) WriteEntry(engine, store, key, std::move(bytes));
}

}  // namespace realmkeep::script

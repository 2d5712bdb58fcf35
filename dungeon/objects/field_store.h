#pragma once

#include <absl/container/btree_map.h>
#include <absl/container/btree_set.h>

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <utility>

#include "base/ids.h"
#include "proto/value.pb.h"

namespace realmkeep {

// A store: a script's field with many keyed entries, in order. It stands apart from its property's
// state, so that reading, undoing and saving one entry touch no other.
class FieldStore {
 public:
  // A key is a StoreKey, and a value a serialized proto::Value.
  using Entries = absl::btree_map<std::string, std::string>;
  // The keys whose values are numbers, each after its number negated: so the highest comes first.
  using Ranking = absl::btree_set<std::pair<double, std::string>>;

  const Entries& entries() const { return entries_; }
  // It is built on first use, and kept up from then on.
  const Ranking& ranking() const;
  // What the entries count for against the dungeon's quota.
  size_t bytes() const { return bytes_; }
  // Of the entries; 0 for none. Like the ranking, it is kept up from its first use.
  uint64_t hash() const;

  // Returns what was there before. An empty value stands for no entry, both ways.
  std::string Exchange(const std::string& key, std::string value);

 private:
  Entries entries_;
  mutable std::optional<Ranking> ranking_;
  mutable std::optional<uint64_t> hash_;
  size_t bytes_ = 0;
};

// Bytes that sort as the keys do: numbers, and then strings. Nothing for any other value, or NaN.
std::optional<std::string> StoreKey(const proto::Value& key);
proto::Value KeyOfStoreKey(std::string_view bytes);

// By numbers, which a reload leaves as they are.
struct StoreName {
  auto operator<=>(const StoreName&) const = default;

  uint32_t type = 0;
  uint32_t field = 0;
};

// Those of one object.
using FieldStores = std::map<StoreName, FieldStore>;

// What the next commit must say of one object's stores.
struct StoreChanges {
  // The object has come or gone, or a store has been emptied, so all must be said anew.
  bool whole = false;
  std::map<StoreName, std::set<std::string>> keys;
};

}  // namespace realmkeep

#include "realm/directory/realm_directory.h"

#include <absl/hash/hash.h>
#include <absl/strings/ascii.h>
#include <oneapi/tbb/concurrent_hash_map.h>

#include "realm/directory/directory_cache.h"

namespace realmkeep {
namespace {

template <class Key>
struct HashCompare {
  static size_t hash(const Key& key) { return absl::Hash<Key>()(key); }
  static bool equal(const Key& a, const Key& b) { return a == b; }
};

// std::allocator, because ThreadSanitizer cannot follow oneTBB's own.
template <class Key, class Value>
using Map = tbb::concurrent_hash_map<Key, Value, HashCompare<Key>,
                                     std::allocator<std::pair<const Key, Value>>>;

template <class Key, class Value>
Value ValueOf(const Map<Key, Value>& map, const Key& key) {
  typename Map<Key, Value>::const_accessor entry;
  return map.find(entry, key) ? entry->second : Value();
}

class TbbDirectory : public RealmDirectory {
 public:
  DirectoryCache* cache() const override { return nullptr; }

  DungeonId Find(std::string_view name) const override {
    return ValueOf(names_, std::string(name));
  }
  void AddName(const std::string& name, DungeonId dungeon) override {
    names_.emplace(name, dungeon);
  }
  void RemoveName(const std::string& name) override { names_.erase(name); }

  std::shared_ptr<Port> PortOf(DungeonId dungeon) const override {
    return ValueOf(ports_, dungeon);
  }
  void AddPort(std::shared_ptr<Port> port) override { ports_.insert({port->id(), port}); }
  void RemovePort(DungeonId dungeon) override { ports_.erase(dungeon); }

  DungeonId EntryOf(ObjectId object) const override { return ValueOf(objects_, object); }

  void Point(ObjectId object, DungeonId dungeon) override {
    Objects::accessor entry;
    objects_.insert(entry, object);
    entry->second = dungeon;
  }

  bool Claim(ObjectId object, DungeonId dungeon) override {
    return objects_.insert({object, dungeon});
  }

  void Forget(ObjectId object, DungeonId dungeon) override {
    Objects::accessor entry;
    if (objects_.find(entry, object) && entry->second == dungeon) objects_.erase(entry);
  }

  void SetLinkOpen(const std::string& name, bool is_open) override {
    is_open ? open_links_.emplace(name, true) : open_links_.erase(name);
  }
  bool IsLinkOpen(std::string_view name) const override {
    return ValueOf(open_links_, std::string(name));
  }

  void PutAccount(const AccountEntry& account) override {
    Accounts::accessor entry;
    accounts_.insert(entry, account.character);
    entry->second = account;
    characters_.emplace(absl::AsciiStrToLower(account.name), account.character);
  }
  void RemoveAccount(ObjectId character) override {
    if (const auto account = AccountOf(character))
      characters_.erase(absl::AsciiStrToLower(account->name));
    accounts_.erase(character);
  }
  std::optional<AccountEntry> FindAccount(std::string_view name) const override {
    return AccountOf(ValueOf(characters_, absl::AsciiStrToLower(std::string(name))));
  }
  std::optional<AccountEntry> AccountOf(ObjectId character) const override {
    return ValueOf(accounts_, character);
  }

 private:
  using Accounts = Map<ObjectId, std::optional<AccountEntry>>;
  using Objects = Map<ObjectId, DungeonId>;

  Map<std::string, DungeonId> names_;
  Map<DungeonId, std::shared_ptr<Port>> ports_;
  Objects objects_;
  Map<std::string, bool> open_links_;
  Accounts accounts_;
  // By name, in lower case.
  Map<std::string, ObjectId> characters_;
};

class CachingDirectory final : public TbbDirectory {
 public:
  explicit CachingDirectory(std::shared_ptr<DirectoryCache> cache) : cache_(std::move(cache)) {}

  DirectoryCache* cache() const override { return cache_.get(); }
  DungeonId EntryOf(ObjectId object) const override { return cache_->EntryOf(object); }
  void Point(ObjectId object, DungeonId dungeon) override { cache_->Point(object, dungeon); }
  bool Claim(ObjectId object, DungeonId dungeon) override { return cache_->Claim(object, dungeon); }
  void Forget(ObjectId object, DungeonId dungeon) override { cache_->Forget(object, dungeon); }
  uint64_t Refresh(ObjectId object) const override { return cache_->Refresh(object); }
  bool IsFresh(ObjectId object, uint64_t mark) const override {
    return cache_->IsFresh(object, mark);
  }

 private:
  const std::shared_ptr<DirectoryCache> cache_;
};

}  // namespace

std::unique_ptr<RealmDirectory> RealmDirectory::Make(std::shared_ptr<DirectoryCache> cache) {
  if (cache != nullptr) return std::make_unique<CachingDirectory>(std::move(cache));
  return std::make_unique<TbbDirectory>();
}

}  // namespace realmkeep

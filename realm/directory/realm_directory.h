#pragma once

#include <memory>
#include <optional>
#include <string>

#include "dungeon/border/account_entry.h"
#include "task/post/directory.h"

namespace realmkeep {

class DirectoryCache;

// The Directory, with the calls by which the realm keeps its dungeons up to date.
class RealmDirectory : public Directory {
 public:
  // In a cluster, `cache` has the objects' entries. It is null on one machine.
  static std::unique_ptr<RealmDirectory> Make(std::shared_ptr<DirectoryCache> cache = nullptr);
  virtual DirectoryCache* cache() const = 0;

  virtual void AddName(const std::string& name, DungeonId dungeon) = 0;
  virtual void RemoveName(const std::string& name) = 0;

  // Add a port only once the record that starts its dungeon has its place in the journal.
  virtual void AddPort(std::shared_ptr<Port> port) = 0;
  virtual void RemovePort(DungeonId dungeon) = 0;

  // A copy of what the registrar knows, for dungeons on its node.
  virtual void SetLinkOpen(const std::string& name, bool is_open) = 0;
  virtual bool IsLinkOpen(std::string_view name) const = 0;

  // A copy of what the lobby knows, for dungeons. A name counts in any case.
  virtual void PutAccount(const AccountEntry& account) = 0;
  virtual void RemoveAccount(ObjectId character) = 0;
  virtual std::optional<AccountEntry> FindAccount(std::string_view name) const = 0;
  virtual std::optional<AccountEntry> AccountOf(ObjectId character) const = 0;
};

}  // namespace realmkeep

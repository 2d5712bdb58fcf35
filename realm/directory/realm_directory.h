#pragma once

#include <memory>
#include <string>

#include "task/post/directory.h"

namespace realmkeep {

// The Directory, with the calls by which the realm keeps its dungeons up to date.
class RealmDirectory : public Directory {
 public:
  static std::unique_ptr<RealmDirectory> Make();

  virtual void AddName(const std::string& name, DungeonId dungeon) = 0;
  virtual void RemoveName(const std::string& name) = 0;

  // Add a port only once the record that starts its dungeon has its place in the journal.
  virtual void AddPort(std::shared_ptr<Port> port) = 0;
  virtual void RemovePort(DungeonId dungeon) = 0;
};

}  // namespace realmkeep

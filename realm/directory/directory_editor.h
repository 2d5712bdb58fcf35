#pragma once

#include <utility>
#include <vector>

#include "realm/directory/directory_cache.h"
#include "realm/directory/realm_directory.h"

namespace realmkeep {

// How one dungeon, or the registrar, changes the directory. In a cluster it gathers the rows that
// must be saved with that actor's next commit. It belongs to that actor's thread.
class DirectoryEditor {
 public:
  explicit DirectoryEditor(RealmDirectory& directory)
      : directory_(directory), cache_(directory.cache()) {}

  void Point(ObjectId object, DungeonId dungeon) {
    directory_.Point(object, dungeon);
    if (cache_ != nullptr) rows_.push_back({object, dungeon});
  }

  bool Claim(ObjectId object, DungeonId dungeon) {
    if (!directory_.Claim(object, dungeon)) return false;
    if (cache_ != nullptr) rows_.push_back({object, dungeon});
    return true;
  }

  // Directory::Forget is to follow, once the commit has its place.
  void BeginErasing(ObjectId object) {
    if (cache_ == nullptr) return;
    cache_->BeginErasing(object);
    rows_.push_back({object});
  }

  // For all that an envelope brings, whose sender may have pointed another node's entries here.
  template <class Blueprint>
  void OnArrival(const Blueprint& blueprint, DungeonId here) {
    if (cache_ == nullptr) return;
    for (const auto& object : blueprint.objects())
      cache_->Note({object.id_high(), object.id_low()}, here);
  }

  bool has_rows() const { return !rows_.empty(); }
  std::vector<DirectoryRow> TakeRows() { return std::exchange(rows_, {}); }

 private:
  RealmDirectory& directory_;
  DirectoryCache* const cache_;
  std::vector<DirectoryRow> rows_;
};

}  // namespace realmkeep

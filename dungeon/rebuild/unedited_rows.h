#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstdint>
#include <vector>

#include "base/ids.h"
#include "dungeon/objects/chunk.h"
#include "proto/commit.pb.h"

namespace realmkeep::rebuild {

// The rows of those chunks for which a file still says just what was built. A rebuild passes over
// them, so that it costs little more than the edit does. It points into the first build.
class UneditedRows {
 public:
  static constexpr int kNone = -1;

  // With `finds_any` false, all rows count as edited.
  UneditedRows(DungeonId dungeon, const proto::Build& built, const proto::Build& wanted,
               bool finds_any);

  const proto::Build& built() const { return built_; }
  size_t object_count() const { return object_count_; }

  bool HasBuilt(int row) const { return is_unedited_[row]; }
  // The built row that this wanted one repeats, or kNone.
  int TwinOf(int row) const { return twins_[row]; }
  // The index of a built row's first birth.
  int BirthOf(int row) const { return births_[row]; }

  // Whether one of them puts that object on that cell.
  bool Places(ObjectId id, Position cell) const;

 private:
  // Its built rows are a list, in the order of the file.
  struct Chunk {
    int first = kNone;
    // The next that a wanted row must repeat.
    int expected = kNone;
    bool is_edited = false;
  };

  void ListBuilt();
  void Compare(const proto::Build& wanted);

  const DungeonId dungeon_;
  const proto::Build& built_;
  absl::flat_hash_map<ChunkKey, Chunk> chunks_;
  // By built row. The births have one more entry, for the end of the last.
  std::vector<int> next_in_chunk_;
  std::vector<int> births_;
  std::vector<bool> is_unedited_;
  // By wanted row.
  std::vector<int> twins_;
  size_t object_count_ = 0;
};

}  // namespace realmkeep::rebuild

#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/functional/function_ref.h>

#include <cstdint>
#include <deque>
#include <span>
#include <string>
#include <vector>

#include "base/ids.h"
#include "base/position.h"
#include "dungeon/rebuild/unedited_rows.h"
#include "proto/commit.pb.h"

namespace realmkeep::rebuild {

// One object, as a dungeon's file has or had it.
struct Origin {
  // Its prototype and overrides, and any authored id.
  const proto::Object* authored = nullptr;
  // Equal for those that are written alike, with any contents that are listed.
  uint32_t wording = 0;
  // Whether its contents are listed for it, in place of its prototype's.
  bool listing = false;
  // The object that was made of it; nil if there is none.
  ObjectId id;

  // Null on a cell, which is then `at`.
  Origin* holder = nullptr;
  Position at;
  std::vector<Origin*> contents;

  // The same object in the other version of the file, or null.
  Origin* twin = nullptr;
};

// Numbers the ways in which objects are written. Builds that are to be compared must share one.
using Wordings = absl::flat_hash_map<std::string, uint32_t>;

// Some rows of a proto::Build, as a forest. It points into the build.
class Origins {
 public:
  Origins(
      DungeonId dungeon, const proto::Build& build, Wordings& wordings,
      absl::FunctionRef<bool(int row)> skips = [](int) { return false; });
  Origins(const Origins&) = delete;
  Origins& operator=(const Origins&) = delete;

  // Those on cells, in the order of the file.
  std::span<Origin* const> roots() const { return roots_; }

  // Holders before their contents.
  std::vector<Origin*> All() const;

  // Gives one of these origins the contents of `other`, which is in another build, and makes twins
  // of them all.
  void TakeOverContents(Origin& origin, const Origin& other);

  // For the origins of the wanted build, which has skipped the `unedited` rows.
  void Write(const UneditedRows& unedited, proto::Build& build) const;

 private:
  int rows_;
  std::deque<Origin> storage_;
  std::vector<Origin*> roots_;
};

}  // namespace realmkeep::rebuild

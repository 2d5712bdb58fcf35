#pragma once

#include <absl/container/flat_hash_map.h>

#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "realm/world/source/report.h"

namespace realmkeep::world {

inline constexpr std::string_view kDungeonFolder = "dungeons";

// That of the dungeon whose file has this path from the world directory. It may lack its extension.
std::string DungeonNameOf(std::string_view path);

// The names that files may refer to: those of prototypes, or of dungeons. Fill it on one thread;
// then any may use it.
class Names {
 public:
  explicit Names(std::string_view noun) : noun_(noun) {}

  // Numbers the names from 0, in order. `name` must be new, and must outlive this.
  void Add(std::string_view name);

  // A file that would have defined names is broken, and has been reported. A name that its text
  // holds, or any name if there is no text, gets the benefit of the doubt.
  void AddBrokenFile(std::optional<std::string> text);

  std::optional<size_t> Find(std::string_view name) const;

  // Reports `name` if it is unknown.
  void Check(const std::string& name, source::Location where, source::Report& report) const;

  // `; did you mean "x"?` or "" for an unknown name; nothing if a broken file may define it.
  std::optional<std::string> Suggest(const std::string& name) const;

 private:
  std::string_view noun_;
  std::vector<std::string_view> names_;
  absl::flat_hash_map<std::string_view, size_t> numbers_;
  std::vector<std::optional<std::string>> broken_files_;

  // A suggestion takes a pass over all names, and one missing name may be used in every file.
  mutable std::mutex mutex_;
  mutable absl::flat_hash_map<std::string, std::optional<std::string>> suggestions_;
};

}  // namespace realmkeep::world

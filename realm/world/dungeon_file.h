#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "realm/world/draft.h"
#include "realm/world/source/files.h"

namespace realmkeep::world {

struct DungeonFile {
  std::string name;
  // Relative to the world directory.
  std::string path;
  // Tiled maps that would have the same name. That is sound only for one that `path` draws on.
  std::vector<std::string> namesakes;
  // If set, it is read in place of what is at `path`.
  std::optional<std::string> text;
  // The Tiled project in its folder, or in the nearest above; empty for none.
  std::string project;
};

// Finds the files in dungeons/; sorted by name. Lists in `layouts` the .world files there and
// beside realm.toml.
std::vector<DungeonFile> ListDungeonFiles(source::Files& files,
                                          std::vector<std::string>* layouts = nullptr);

// The Tiled map that a dungeon is, or draws on; empty for none.
std::string MapOf(const std::filesystem::path& directory, const DungeonFile& dungeon);

// Touches nothing but `draft`, so that many can run at once.
void ReadDungeonFile(const std::filesystem::path& directory, const DungeonFile& dungeon,
                     const Vocabulary& vocabulary, const Prototypes& prototypes, Draft& draft);

}  // namespace realmkeep::world

#pragma once

#include <functional>
#include <span>
#include <string>

#include "realm/world/cross_checks.h"
#include "realm/world/dungeon_file.h"

namespace realmkeep::world {

// All that a dungeon's neighbours can be found from.
struct Atlas {
  std::span<const DungeonFile> dungeons;
  // From ListDungeonFiles.
  std::span<const std::string> layouts;
  std::function<void(const DungeonFile&, Draft&)> read;
};

// Gives each draft the neighbours that its file and the .world files name, and the ground ahead. It
// reads and returns those that are not among `drafts`, as reports may point into them. Mistakes in
// .world files are warnings, through `files`.
Drafts JoinNeighbours(const Atlas& atlas, source::Files& files, Drafts& drafts);

}  // namespace realmkeep::world

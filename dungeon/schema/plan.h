#pragma once

// What authors ask for, as plain data: read from files on any thread, then built by a dungeon.

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/ids.h"
#include "base/position.h"
#include "dungeon/schema/environment.h"
#include "dungeon/schema/patch.h"

namespace realmkeep {

// One object to make, with its contents.
struct ObjectSpec {
  // Empty for none.
  std::string prototype;
  // Nil to have one minted. Only in a dungeon's plan, and only in a spec that is placed once.
  ObjectId id;
  // Over the prototype's properties; sorted by name, as MergePatch keeps them.
  std::vector<Patch> patches;
  // If present, instead of the prototype's contents.
  std::optional<std::vector<ObjectSpec>> contents;
};

// Of the fields that these set.
inline size_t StateBytesOf(const std::vector<Patch>& patches) {
  size_t bytes = 0;
  for (const Patch& patch : patches) bytes += patch.state.size();
  return bytes;
}

// A prototype with its inheritance resolved. Its contents must not lead back to it.
struct PrototypeSpec {
  std::string name;
  // Over the defaults; sorted by name. A tombstone counts as no patch.
  std::vector<Patch> patches;
  std::vector<ObjectSpec> contents;
};

// The files that a plan was read from, to tell later whether they have changed.
struct PlanSource {
  // The name of the dungeon file; empty if there is none.
  std::string name;
  // Relative to the world directory.
  std::vector<std::string> files;
  uint64_t digest = 0;
  // Those that its tilesets name, and that exist. They are not read, and not in the digest.
  std::vector<std::string> images;
};

// All that a new dungeon is built from.
struct DungeonPlan {
  struct Placement {
    // An index into `specs`.
    uint32_t spec = 0;
    Position at;
  };

  // Properties of a cell itself. One for each cell at most.
  struct Cell {
    Position at;
    std::vector<Patch> patches;
  };

  PlanSource source;
  // Empty for none.
  std::string title;
  // The name of the service that it is for; empty for an ordinary dungeon.
  std::string service;
  std::optional<Bounds> bounds;
  std::vector<ObjectSpec> specs;
  // In order: of two on one cell, the later lies on top. They may lie outside the bounds.
  std::vector<Placement> placements;
  std::vector<Cell> cells;

  Environment environment;
  // What the files of its neighbours put near its edges. It is shown, and never made.
  struct {
    std::vector<ObjectSpec> specs;
    std::vector<Placement> placements;
  } ahead;
};

}  // namespace realmkeep

#pragma once

// Finds what on a Tiled map looks like collision or a warp but means nothing, and words the rule
// that would give it its meaning.

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "realm/world/map_rules.h"

namespace realmkeep::world {

class MapHints {
 public:
  // What has come of a thing. To have been told not to block, or not to warp, counts too.
  struct Outcome {
    bool settles_collision = false;
    bool settles_warp = false;
  };

  // Whether a class of this name gets a hint.
  static bool Knows(std::string_view class_name);

  void Note(const tiled::Thing& thing, Outcome outcome);

  // Its prototype has put a Spawner on each cell of its shape.
  void NoteCrowdOfSpawners(const tiled::Thing& shape);

  void NoteRules(std::vector<RuleUse> rules) { rules_ = std::move(rules); }

  // Takes in those of another map, so that each hint is given once.
  void Merge(const MapHints& other);

  // Rules are judged only if all the maps have been merged.
  void Give(bool judges_rules, source::Report& report) const;

 private:
  struct Hint {
    source::Location where;
    std::string complaint;
    std::string mend;
    bool is_for_lua = false;
    // As a layer "Walls" is, in a map that has a layer "Collision" too.
    bool may_be_scenery = false;
    // Those of a collision layer. Some may stand for open ground.
    std::set<uint32_t> tiles;
    size_t maps = 1;
    // Something with this clue has a meaning, so the author knows of it.
    bool is_settled = false;
  };

  Hint& Find(std::string complaint, const tiled::Thing& thing, bool is_settled);
  void NoteCollision(const tiled::Thing& thing, bool is_settled);
  void NoteWarp(const tiled::Thing& thing, bool is_settled);

  // By the complaint in lower case, as rules ignore case too.
  std::map<std::string, Hint> hints_;
  std::vector<RuleUse> rules_;
  bool has_plain_collision_ = false;
};

}  // namespace realmkeep::world

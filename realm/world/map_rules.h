#pragma once

// tiled.toml, in which a world says what its Tiled maps mean. docs/tiled.md has the format.

#include <optional>
#include <string>
#include <vector>

#include "realm/world/map_meaning.h"
#include "realm/world/source/files.h"
#include "realm/world/tiled/map.h"

namespace realmkeep::world {

inline constexpr const char* kMapRulesPath = "tiled.toml";

// Whether a rule has applied to anything.
struct RuleUse {
  source::Location where;
  bool is_used = false;
};

// The rules, as they apply to the map of one dungeon. A world need not have the file.
class MapRules {
 public:
  MapRules(source::Files& files, const Vocabulary& vocabulary, std::string dungeon);

  // The path that `project` gives; empty if there is none.
  const std::string& project() const { return project_; }

  // What the [[map]] rules say: a table that may have a `title` and a `light`.
  source::Element OfMap(const tiled::Thing& map);

  // What the [[rule]]s say. Of two, the later counts.
  Meaning Of(const tiled::Thing& thing);

  std::vector<RuleUse> uses() const;

 private:
  struct Rule {
    source::Element conditions;
    source::Element effects;
    bool is_used = false;
  };

  Rule ReadRule(const source::Element& table, std::span<const std::string_view> conditions);
  void CheckEffects(const Rule& rule);

  // The rule's effects with their placeholders filled in, if it applies.
  std::optional<source::Element> Apply(Rule& rule, const tiled::Thing& thing);
  bool Holds(const source::Element& condition, const tiled::Thing& thing) const;

  const Vocabulary& vocabulary_;
  source::Report& report_;
  const std::string dungeon_;
  std::string project_;
  std::vector<Rule> for_maps_;
  std::vector<Rule> for_things_;
};

// The paths that the file's `worlds` gives. Its mistakes are left for MapRules to report.
std::vector<std::string> ListedLayouts(const std::filesystem::path& directory);

// A custom property's value, as it is matched and filled in.
std::string SpellingOf(const source::Element& value);

}  // namespace realmkeep::world

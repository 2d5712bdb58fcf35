#include "realm/world/map_hints.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_join.h>
#include <re2/re2.h>

#include <algorithm>
#include <optional>
#include <utility>

#include "base/json.h"
#include "realm/world/map_script.h"

namespace realmkeep::world {
namespace {

using source::Element;
using source::Quoted;
using tiled::Thing;

// The names that games give these things, as they are once Words has parted them.
const LazyRE2 kCollision = {
    R"(\b(colli(sion|de)\w*|collidable|obstacles?|impass[ai]ble|unwalkable|no ?walk|solids?|)"
    R"(block(ed|ing|ers?))\b|^(walls?|blocks?)$)"};
const LazyRE2 kMarkersOnly = {R"(\b(colli|impass|unwalk|no ?walk|block(ed|ing|er)))"};
const LazyRE2 kOpenGround = {R"(^(is |can )?(walk(able)?|passable)$)"};
const LazyRE2 kWarp = {R"(\b(warps?|teleport(er)?s?|portals?)\b|^(exits?|(map )?transitions?)$)"};
const LazyRE2 kKeyOfMap = {
    R"(^(dest(ination)?|target|to|next|exit|warp|teleport) ?(map|url|level|scene)\b)"};
const LazyRE2 kKeyOfPlace = {R"(^(dest(ination)?|target|to|warp|teleport|map|level|scene)$)"};
const LazyRE2 kKeyOfX = {R"((\b|dest|target|to)x$)"};
const LazyRE2 kKeyOfY = {R"((\b|dest|target|to)y$)"};
const LazyRE2 kMapFile = {R"(^\S+\.tm[xj]$)"};
const LazyRE2 kMapAndCell = {R"(^\s*(\w+\s+)?[\w./-]+\.tm[xj]\W+\d+\W+\d)"};
const LazyRE2 kKeyOfMarker = {R"(^(dest(ination)?|target|to) ?(name|marker|spawn|point)$)"};
const LazyRE2 kKeyOfEntries = {R"(^(enter|entry|enterable) from$)"};

constexpr const char* kLeadsNowhere = " looks like a warp, but leads nowhere";

constexpr std::string_view kWarpFunction = R"lua(return function(thing)
  for _, value in pairs(thing.properties) do
    local map, x, y = (" " .. tostring(value)):match("^%s*[%w_]-%s+([%w_./-]+%.tm[xj])%W+(%d+)%W+(%d+)")
    if map then return { Portal = { dungeon = map, at = { x, y } } } end
  end
end)lua";

// "destMap" and "DEST_MAP2" become "dest map".
std::string Words(std::string_view name) {
  std::string words;
  char last = ' ';
  for (const char letter : name) {
    const bool begins =
        !absl::ascii_isalpha(last) || (absl::ascii_islower(last) && absl::ascii_isupper(letter));
    last = letter;
    if (!absl::ascii_isalpha(letter)) continue;
    if (begins && !words.empty()) words += ' ';
    words += absl::ascii_tolower(letter);
  }
  return words;
}

bool Suggests(std::string_view name, const LazyRE2& pattern) {
  return RE2::PartialMatch(Words(name), *pattern);
}

// A JSON string is one of TOML too.
std::string InQuotes(const std::string& text) { return Json(text).text(); }

// The condition of a rule.
struct Clue {
  std::string Subject() const { return fmt::format("the {} {}", key, Quoted(value)); }
  std::string Rule() const { return fmt::format("[[rule]]\n{} = {}\n", key, InQuotes(value)); }

  std::string_view key;
  std::string value;
};

std::optional<Clue> FindClue(const Thing& thing, const LazyRE2& pattern) {
  if (thing.class_name != nullptr && Suggests(thing.class_name->text, pattern)) {
    return Clue{"class", thing.class_name->text};
  }
  for (const Element* property : thing.properties) {
    const bool is_set = SpellingOf(*thing.FindProperty(property->key)) != "false";
    // Those with a dot set the fields of a property.
    if (is_set && property->key.find('.') == std::string::npos &&
        Suggests(property->key, pattern)) {
      return Clue{"property", property->key};
    }
  }
  for (const auto& [name, class_name] : thing.layers) {
    if (Suggests(class_name, pattern)) return Clue{"class", class_name};
    if (Suggests(name, pattern)) return Clue{"layer", name};
  }
  return std::nullopt;
}

const Element* FindByKey(const Thing& thing, const LazyRE2& pattern) {
  const auto found = std::ranges::find_if(
      thing.properties, [&](const Element* property) { return Suggests(property->key, pattern); });
  return found != thing.properties.end() ? *found : nullptr;
}

const Element* FindByValue(const Thing& thing, const LazyRE2& pattern) {
  const auto found = std::ranges::find_if(thing.properties, [&](const Element* property) {
    return RE2::PartialMatch(property->text, *pattern);
  });
  return found != thing.properties.end() ? *found : nullptr;
}

// The lines of a rule, as far as the thing's properties give them away. `map` may be null.
std::string PortalFor(const Thing& thing, const Element* map) {
  const auto placeholder = [](const Element* property) {
    return InQuotes("{" + property->key + "}");
  };
  const std::string dungeon =
      fmt::format("Portal.dungeon = {}\n",
                  map != nullptr ? placeholder(map) : R"("DUNGEON" # the one that it leads to)");
  const Element *const x = FindByKey(thing, kKeyOfX), *const y = FindByKey(thing, kKeyOfY);
  if (x != nullptr && y != nullptr) {
    return fmt::format("{}Portal.at = [{}, {}]", dungeon, placeholder(x), placeholder(y));
  }
  if (const Element* const marker = FindByKey(thing, kKeyOfMarker)) {
    return fmt::format("{}Portal.to = {}\n[[rule]]\nname = \"*\"\nMarker.name = \"{{name}}\"",
                       dungeon, placeholder(marker));
  }
  return dungeon + "Portal.at = [0, 0] # the cell there";
}

}  // namespace

bool MapHints::Knows(std::string_view class_name) {
  return Suggests(class_name, kMarkersOnly) || Suggests(class_name, kWarp);
}

void MapHints::Note(const Thing& thing, Outcome outcome) {
  if (thing.kind != Thing::Kind::kPoint) NoteCollision(thing, outcome.settles_collision);
  NoteWarp(thing, outcome.settles_warp);
}

MapHints::Hint& MapHints::Find(std::string complaint, const Thing& thing, bool is_settled) {
  std::string key = absl::AsciiStrToLower(complaint);
  Hint& hint =
      hints_.try_emplace(std::move(key), Hint{thing.where, std::move(complaint)}).first->second;
  hint.is_settled |= is_settled;
  return hint;
}

void MapHints::NoteCollision(const Thing& thing, bool is_settled) {
  if (const Element* open = FindByKey(thing, kOpenGround);
      open != nullptr && SpellingOf(*thing.FindProperty(open->key)) == "false") {
    Find(fmt::format("the property {} is false, but blocks nothing", Quoted(open->key)), thing,
         is_settled)
        .mend =
        fmt::format("[[rule]]\nproperty = {{ {} = false }}\nsolid = true", InQuotes(open->key));
    return;
  }
  if (const Element* sides = FindByKey(thing, kKeyOfEntries);
      sides != nullptr && SpellingOf(*thing.FindProperty(sides->key)).empty()) {
    Find(fmt::format("the property {} names no side, but blocks nothing", Quoted(sides->key)),
         thing, is_settled)
        .mend =
        fmt::format("[[rule]]\nproperty = {{ {} = \"\" }}\nsolid = true", InQuotes(sides->key));
  }
  std::optional<Clue> clue = FindClue(thing, kCollision);
  if (!clue && Suggests(thing.tileset, kMarkersOnly)) clue = {"tileset", thing.tileset};
  if (!clue) return;
  Hint& hint =
      Find(clue->Subject() + " looks like collision, but blocks nothing", thing, is_settled);
  hint.mend = clue->Rule() + "solid = true";
  const bool is_plain = Suggests(clue->value, kMarkersOnly);
  has_plain_collision_ |= is_plain;
  hint.may_be_scenery = !is_plain && clue->key == "layer";
  const bool are_markers =
      thing.tile && (clue->key == "layer" || clue->key == "tileset") && is_plain;
  if (!are_markers) return;
  hint.mend += "\nhidden = true";
  hint.tiles.insert(*thing.tile);
}

void MapHints::NoteWarp(const Thing& thing, bool is_settled) {
  if (FindByValue(thing, kMapAndCell) != nullptr) {
    Hint& hint = Find("text that names a map and a cell looks like a warp, but leads nowhere",
                      thing, is_settled);
    hint.mend = kWarpFunction;
    hint.is_for_lua = true;
    return;
  }
  const Element* map = FindByKey(thing, kKeyOfMap);
  if (map == nullptr) map = FindByValue(thing, kMapFile);
  std::optional<Clue> clue = FindClue(thing, kWarp);
  if (!clue && map != nullptr) clue = {"property", map->key};
  // A layer of warps may hold their landing places too.
  for (const auto& [name, class_name] : thing.layers) {
    if (is_settled && Suggests(name, kWarp))
      Find(Clue{"layer", name}.Subject() + kLeadsNowhere, thing, is_settled);
  }
  if (!clue) return;
  if (map == nullptr) map = FindByKey(thing, kKeyOfPlace);

  Hint& hint = Find(clue->Subject() + kLeadsNowhere, thing, is_settled);
  if (hint.mend.empty()) hint.mend = clue->Rule() + PortalFor(thing, map);
}

void MapHints::NoteCrowdOfSpawners(const Thing& shape) {
  if (shape.class_name == nullptr) return;
  const Clue clue{"class", shape.class_name->text};
  Find(clue.Subject() + " puts a Spawner on every cell of its shape, where one would do", shape,
       /*is_settled=*/false)
      .mend = clue.Rule() + R"(shape = "area")";
}

void MapHints::Merge(const MapHints& other) {
  for (const auto& [key, theirs] : other.hints_) {
    if (theirs.may_be_scenery && other.has_plain_collision_) continue;
    const auto [entry, is_new] = hints_.try_emplace(key, theirs);
    if (is_new) continue;
    entry->second.maps += theirs.maps;
    entry->second.is_settled |= theirs.is_settled;
    entry->second.tiles.insert(theirs.tiles.begin(), theirs.tiles.end());
  }
  if (rules_.empty()) rules_ = other.rules_;
  for (size_t i = 0; i < std::min(rules_.size(), other.rules_.size()); ++i) {
    rules_[i].is_used |= other.rules_[i].is_used;
  }
}

void MapHints::Give(bool judges_rules, source::Report& report) const {
  constexpr size_t kMostListedTiles = 8;
  for (const auto& [key, hint] : hints_) {
    if (hint.is_settled) continue;
    std::string mend = hint.mend;
    if (hint.tiles.size() > 1 && hint.tiles.size() <= kMostListedTiles) {
      mend += fmt::format(
          "\n# Its tiles are {}. If some mark open ground, list the others: tile = [...]",
          absl::StrJoin(hint.tiles, ", "));
    }
    const std::string others = hint.maps > 1 ? fmt::format(", in {} maps", hint.maps) : "";
    report.Advise(hint.where,
                  fmt::format("{}{}; put this in {}:", hint.complaint, others,
                              hint.is_for_lua ? kMapScriptPath : kMapRulesPath),
                  std::move(mend));
  }
  for (const auto& [where, is_used] : rules_) {
    if (judges_rules && !is_used) report.Warn(where, "nothing on any map meets this rule");
  }
}

}  // namespace realmkeep::world

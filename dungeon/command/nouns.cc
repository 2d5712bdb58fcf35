#include "dungeon/command/nouns.h"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "dungeon/command/words.h"
#include "dungeon/kit/common.h"
#include "dungeon/kit/doors.h"
#include "dungeon/kit/equipment.h"
#include "dungeon/kit/health.h"
#include "dungeon/kit/inventory.h"
#include "dungeon/kit/sight.h"
#include "dungeon/kit/stacks.h"
#include "dungeon/properties/appearance.h"

namespace realmkeep::command {
namespace {

Objects StandingOn(GameObject character, std::vector<Position> cells) {
  std::ranges::sort(cells, {}, [&](Position cell) {
    return std::pair(kit::StepsBetween(cell, character.position()), cell);
  });
  Objects found;
  for (const Position cell : cells) {
    const Objects stack = character.dungeon().ObjectsAt(cell);
    for (const GameObject object :
         stack | std::views::reverse | std::views::take(limits::kMaxGhostsPerPlace)) {
      if (object != character && IsNoticeable(object)) found.push_back(object);
    }
  }
  return found;
}

void AppendContents(GameObject character, GameObject holder, int depth, size_t& room,
                    std::string& lines) {
  for (const GameObject item : holder.children()) {
    if (!IsNoticeable(item) || !kit::CanReach(character, item)) continue;
    if (room == 0) return;
    lines += fmt::format("\n{:{}}{}", "", 2 * depth, --room > 0 ? LabelOf(item) : "and more");
    AppendContents(character, item, depth + 1, room, lines);
  }
}

}  // namespace

bool IsNoticeable(GameObject object) { return object.Get<Name>() || object.Get<Graphic>(); }

Objects WithinReach(GameObject character, GameObject holder) {
  Objects contents = kit::ContentsOf(holder);
  std::erase_if(contents, [&](GameObject item) {
    return !IsNoticeable(item) || !kit::CanReach(character, item);
  });
  return contents;
}

Objects WithinReach(GameObject character) {
  const Objects standing = InView(character, 1);
  Objects all = standing;
  for (const GameObject holder : standing) {
    if (all.size() >= limits::kMaxSearchedContents) break;
    std::ranges::copy(WithinReach(character, holder), std::back_inserter(all));
  }
  return all;
}

Objects InView(GameObject character, int sight) {
  return StandingOn(character, kit::FieldOfView(character.dungeon(), character.position(), sight));
}

GameObject Pick(std::span<const GameObject> among, std::string_view words,
                absl::FunctionRef<bool(GameObject)> suits) {
  std::string wanted = " " + Lower(words);
  if (wanted.starts_with(" the ")) wanted.erase(0, 4);
  GameObject best;
  int best_score = words.empty() ? 2 : 0;
  for (const GameObject object : among) {
    const std::string name = " " + Lower(kit::NameOf(object));
    // People add an "s" for a stack.
    const bool whole = name == wanted || name + "s" == wanted;
    if (!whole && name.find(wanted) == name.npos) continue;
    const int score = 1 + (suits(object) ? 2 : 0) + (whole ? 1 : 0);
    if (score > best_score) std::tie(best, best_score) = std::pair(object, score);
  }
  return best;
}

std::string LabelOf(GameObject object) {
  std::vector<std::string> notes;
  if (const auto stack = object.Get<kit::Stack>(); stack && stack->count() != 1) {
    notes.push_back(std::to_string(stack->count()));
  }
  if (const auto door = object.Get<kit::Door>())
    notes.emplace_back(door->open() ? "open" : "closed");
  if (const auto health = object.Get<kit::Health>(); health && health->points() < health->max()) {
    notes.push_back(fmt::format("{}/{} health", health->points(), health->max()));
  }
  if (object.parent() && kit::Contains(kit::EquippedItems(object.parent()), object)) {
    notes.emplace_back("equipped");
  }
  const std::string name = kit::NameOf(object);
  return notes.empty() ? name : fmt::format("{} ({})", name, fmt::join(notes, ", "));
}

std::string ListContents(GameObject character, GameObject holder) {
  std::string lines;
  size_t room = limits::kMaxGhostsPerPlace;
  AppendContents(character, holder, 1, room, lines);
  return lines;
}

}  // namespace realmkeep::command

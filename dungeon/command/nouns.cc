#include "dungeon/command/nouns.h"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "dungeon/kit/common.h"
#include "dungeon/kit/doors.h"
#include "dungeon/kit/equipment.h"
#include "dungeon/kit/health.h"
#include "dungeon/kit/inventory.h"
#include "dungeon/kit/sight.h"
#include "dungeon/properties/appearance.h"

namespace realmkeep::command {
namespace {

void AppendWithinReach(GameObject character, GameObject holder, Objects& found) {
  for (const GameObject item : holder.children()) {
    if (found.size() == limits::kMaxSearchedContents) return;
    if (!kit::CanReach(character, item)) continue;
    if (IsNoticeable(item)) found.push_back(item);
    AppendWithinReach(character, item, found);
  }
}

void AppendContents(GameObject character, GameObject holder, int depth, size_t& room,
                    std::string& lines) {
  for (const GameObject item : holder.children()) {
    if (!IsNoticeable(item) || !kit::CanReach(character, item)) continue;
    if (room == 0) return;
    lines +=
        fmt::format("\n{:{}}{}", "", 2 * depth,
                    --room > 0 ? LabelOf(item) : kit::PhrasesOf(item).Text("look.more_inside"));
    AppendContents(character, item, depth + 1, room, lines);
  }
}

}  // namespace

bool IsNoticeable(GameObject object) { return object.Get<Name>() || object.Get<Graphic>(); }

Objects WithinReach(GameObject character, GameObject holder) {
  Objects contents;
  AppendWithinReach(character, holder, contents);
  return contents;
}

Objects WithinReach(GameObject character) {
  Objects standing, walled_off;
  for (const GameObject object : InView(character, 1))
    (kit::CanReach(character, object) ? standing : walled_off).push_back(object);
  Objects all = standing;
  for (const GameObject holder : standing) {
    if (all.size() >= limits::kMaxSearchedContents) break;
    std::ranges::copy(WithinReach(character, holder), std::back_inserter(all));
  }
  // These come last, and only so that a verb can say why it fails.
  std::ranges::copy(walled_off, std::back_inserter(all));
  return all;
}

Objects AtHand(GameObject character) {
  Objects all = WithinReach(character);
  std::ranges::copy(WithinReach(character, character), std::back_inserter(all));
  return all;
}

std::vector<Position> CellsInView(GameObject character, int sight) {
  std::vector<Position> cells = kit::FieldOfView(character.dungeon(), character.position(), sight);
  std::ranges::sort(cells, {}, [&](Position cell) {
    return std::pair(kit::StepsBetween(cell, character.position()), cell);
  });
  return cells;
}

Objects InView(GameObject character, int sight) {
  Objects found;
  for (const Position cell : CellsInView(character, sight)) {
    const Objects stack = character.dungeon().ObjectsAt(cell);
    for (const GameObject object :
         stack | std::views::reverse | std::views::take(limits::kMaxGhostsPerPlace)) {
      if (object != character && IsNoticeable(object)) found.push_back(object);
    }
  }
  return found;
}

absl::Status NoSuch(GameObject character, std::string_view key, std::string_view words) {
  return kit::PhrasesOf(character).Refusal(key, {{"words", words}}, absl::StatusCode::kNotFound);
}

absl::Status NothingTo(GameObject character, std::string_view verb) {
  return kit::PhrasesOf(character).Refusal("command.thing.none", {{"verb", verb}},
                                           absl::StatusCode::kNotFound);
}

std::string LabelOf(GameObject object) {
  const Phrasebook& phrases = kit::PhrasesOf(object);
  std::vector<std::string> notes;
  if (const int64_t count = kit::CountOf(object); count != 1)
    notes.push_back(std::to_string(count));
  if (const auto door = object.Get<kit::Door>()) {
    notes.push_back(phrases.Text(door->open() ? "look.label.open" : "look.label.closed"));
  }
  if (const auto health = object.Get<kit::Health>(); health && health->points() < health->max()) {
    notes.push_back(
        phrases.Text("look.label.hurt", {{"points", health->points()}, {"max", health->max()}}));
  }
  if (object.parent() && kit::Contains(kit::EquippedItems(object.parent()), object)) {
    notes.push_back(phrases.Text("look.label.equipped"));
  }
  if (notes.empty()) return kit::NameOf(object);
  return phrases.Text("look.label.with_notes", {{"name", kit::NameOf(object)},
                                                {"notes", fmt::to_string(fmt::join(notes, ", "))}});
}

std::string ListContents(GameObject character, GameObject holder) {
  std::string lines;
  size_t room = limits::kMaxGhostsPerPlace;
  AppendContents(character, holder, 1, room, lines);
  return lines;
}

}  // namespace realmkeep::command

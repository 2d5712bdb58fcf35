#include "dungeon/command/picture.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <set>
#include <utility>

#include "base/text.h"
#include "dungeon/border/horizon.h"
#include "dungeon/command/nouns.h"
#include "dungeon/command/words.h"
#include "dungeon/core.h"
#include "dungeon/kit/common.h"
#include "dungeon/kit/health.h"
#include "dungeon/kit/light.h"
#include "dungeon/kit/rays.h"
#include "dungeon/objects/character.h"
#include "dungeon/properties/appearance.h"
#include "dungeon/properties/carrying.h"
#include "dungeon/properties/obstacle.h"

namespace realmkeep::command {
namespace {

constexpr size_t kMostListed = 12;

// Lines of a screen that are left for the caption and for what is said.
constexpr int kTextRows = 3;

GameObject GroundOf(Dungeon& dungeon, Position cell) {
  DungeonCore& core = DungeonCore::Of(dungeon);
  const Slot slot = core.tree.CellObject(cell);
  return slot != kNoSlot ? core.Handle(slot) : GameObject();
}

// Every terminal has the cube of 6 by 6 by 6 colours.
std::string Ink(uint32_t rgb) {
  const auto level = [&](int shift) {
    const int value = rgb >> shift & 0xFF;
    return value < 48 ? 0 : value < 115 ? 1 : (value - 35) / 40;
  };
  return fmt::format("\x1b[38;5;{}m", 16 + 36 * level(16) + 6 * level(8) + level(0));
}

constexpr std::string_view kPlainInk = "\x1b[0m";

struct CellLook {
  std::string glyph = " ";
  std::string ink{kPlainInk};
};

CellLook LookOf(const proto::Graphic& graphic, std::string_view if_none) {
  const std::optional<uint32_t> rgb = Graphic::ParseColor(graphic.color());
  return {graphic.glyph().empty() ? std::string(if_none) : Printable(graphic.glyph()),
          rgb ? Ink(*rgb) : std::string(kPlainInk)};
}

CellLook LookOfGroundAhead(const Horizon& horizon, Position cell) {
  CellLook look{horizon.Has<proto::Obstacle>(cell) ? "#" : "."};
  horizon.ForEach<proto::Graphic>(
      cell, [&](const proto::Graphic& graphic) { look = LookOf(graphic, look.glyph); });
  return look;
}

// The character itself, or else the topmost obstacle, or else the topmost thing with a glyph.
CellLook LookOf(GameObject character, Position cell) {
  Objects stack = character.dungeon().ObjectsAt(cell);
  stack.insert(stack.begin(), GroundOf(character.dungeon(), cell));
  CellLook look;
  int best = 0;
  for (const GameObject object : stack) {
    const auto graphic = object.Get<Graphic>();
    const bool drawn = graphic && !graphic->glyph().empty();
    const bool played = IsCharacter(object.id()) || object == character;
    const int rank = object == character ? 3 : played || object.Get<Obstacle>() ? 2 : drawn ? 1 : 0;
    if (rank == 0 || rank < best) continue;
    best = rank;
    look = LookOf(graphic ? *graphic : proto::Graphic::default_instance(), played ? "@" : "#");
  }
  if (best == 0) look.glyph = ".";
  return look;
}

bool IsScenery(GameObject object) {
  static constexpr std::array<std::string_view, 6> kOfScenery{"Graphic",  "Marker", "Name",
                                                              "Obstacle", "Opaque", "Sprite"};
  const DungeonCore& core = DungeonCore::Of(object.dungeon());
  return std::ranges::all_of(core.table.ShapeOf(core.Resolve(object)), [&](const auto& property) {
    const Message* const kind = property.type->defaults;
    return property.state == nullptr || kit::Contains(kOfScenery, property.type->name) ||
           kind == &proto::Barrier::default_instance() || kind == &proto::Light::default_instance();
  });
}

// A floor that does something, such as lava, is no scenery, but must not crowd out all else. So of
// what can be neither carried nor fought, this keeps the nearest of each name.
void DropRepeatedFixtures(Objects& things) {
  std::set<std::string> seen;
  Objects kept;
  for (const GameObject thing : things) {
    const bool is_fixture = !thing.Get<Portable>() && !thing.Get<kit::Health>();
    if (!is_fixture || seen.insert(kit::NameOf(thing)).second) kept.push_back(thing);
  }
  things = std::move(kept);
}

std::string Bearing(const Phrasebook& phrases, Position from, Position to) {
  std::vector<std::string> parts;
  if (to.y != from.y) {
    parts.push_back(phrases.Text(to.y < from.y ? "look.bearing.north" : "look.bearing.south",
                                 {{"count", std::abs(to.y - from.y)}}));
  }
  if (to.x != from.x) {
    parts.push_back(phrases.Text(to.x < from.x ? "look.bearing.west" : "look.bearing.east",
                                 {{"count", std::abs(to.x - from.x)}}));
  }
  return parts.empty() ? phrases.Text("look.bearing.here") : fmt::to_string(fmt::join(parts, ", "));
}

// The part in brackets is what `teleport` takes, and what people's clients look for.
std::string Caption(GameObject character) {
  const DungeonCore& core = DungeonCore::Of(character.dungeon());
  const std::string& name = core.identity.is_private ? core.title() : core.name();
  std::vector<std::string> places;
  if (const GameObject ground = GroundOf(character.dungeon(), character.position());
      ground.Get<Name>())
    places.push_back(kit::NameOf(ground));
  if (core.title() != name) places.push_back(Printable(core.title()));
  return kit::PhrasesOf(character).Text(places.empty() ? "look.caption" : "look.caption_with_place",
                                        {{"dungeon", Printable(name)},
                                         {"at", WriteCell(character.position())},
                                         {"place", fmt::to_string(fmt::join(places, ", "))}});
}

}  // namespace

std::string DrawView(GameObject character, int sight, const Screen& screen) {
  DungeonCore& core = DungeonCore::Of(character.dungeon());
  const Position eye = character.position();
  std::vector<Position> seen = kit::CellsInLine(core, eye, sight);
  kit::DropUnlit(core, eye, sight, seen);
  std::erase_if(seen, [&](Position cell) {
    const bool is_ahead =
        core.environment().NeighbourAt(cell) != nullptr && core.bounds() &&
        kit::IsNear(core.bounds()->Clamp(cell), cell, limits::kMaxGroundAheadCells);
    return !(kit::IsInBounds(core, cell) || is_ahead) ||
           2 * std::abs(cell.x - eye.x) >= screen.columns ||
           2 * std::abs(cell.y - eye.y) >= screen.rows - kTextRows;
  });
  std::ranges::sort(seen, {}, [](Position cell) { return std::pair(cell.y, cell.x); });

  std::string text = Caption(character);
  // The character keeps its column from step to step.
  const int west = eye.x - std::min(sight, (screen.columns - 1) / 2);
  Position pen{0, INT32_MIN};
  std::string ink(kPlainInk);
  for (const Position cell : seen) {
    if (cell.y != pen.y) {
      text += '\n';
      pen = {west, cell.y};
    }
    text.append(cell.x - pen.x, ' ');
    const CellLook look = kit::IsInBounds(core, cell) ? LookOf(character, cell)
                                                      : LookOfGroundAhead(core.horizon(), cell);
    if (screen.colored && std::exchange(ink, look.ink) != look.ink) text += look.ink;
    text += look.glyph;
    pen.x = cell.x + 1;
  }
  if (ink != kPlainInk) text += kPlainInk;
  return text + '\n';
}

std::string DescribeView(GameObject character, int sight) {
  Objects things = InView(character, sight);
  std::erase_if(things, IsScenery);
  if (things.size() > kMostListed) DropRepeatedFixtures(things);
  const Phrasebook& phrases = kit::PhrasesOf(character);
  if (things.empty()) return phrases.Text("look.nothing");
  std::string text = phrases.Text("look.heading");
  for (const GameObject thing : std::span(things).first(std::min(things.size(), kMostListed))) {
    const auto graphic = thing.Get<Graphic>();
    const std::string bearing = Bearing(phrases, character.position(), thing.position());
    text +=
        fmt::format("\n  {:1} {}", graphic ? graphic->glyph() : "",
                    phrases.Text("look.entry", {{"thing", LabelOf(thing)}, {"bearing", bearing}}));
  }
  if (things.size() > kMostListed) {
    text += "\n  " + phrases.Text("look.more", {{"count", things.size() - kMostListed}});
  }
  return text;
}

std::string DescribeCell(GameObject character) {
  std::vector<std::string> labels;
  for (const GameObject thing : InView(character, 0)) {
    if (thing.Get<Portable>() && labels.size() < kMostListed) labels.push_back(LabelOf(thing));
  }
  if (labels.empty()) return "";
  return kit::PhrasesOf(character).Text("look.underfoot",
                                        {{"things", fmt::to_string(fmt::join(labels, ", "))}});
}

}  // namespace realmkeep::command

#include "realm/world/environment_keys.h"

#include <optional>
#include <utility>

#include "base/limits.h"
#include "realm/world/source/expect.h"

namespace realmkeep::world {
namespace {

using source::Element;
using Kind = Element::Kind;

int32_t ReadUpTo(const Element* number, int32_t most, source::Report& report) {
  if (number == nullptr) return 0;
  return static_cast<int32_t>(ReadInteger(*number, -most, most, report).value_or(0));
}

// A number, or [width, height].
void ReadTileSize(const Element& size, Drafter& drafter) {
  const bool is_pair = size.is(Kind::kList) && size.children.size() == 2;
  const auto side = [&](const Element& number) {
    return static_cast<uint32_t>(
        ReadInteger(number, 1, limits::kMaxTilePixels, drafter.report()).value_or(0));
  };
  Environment& environment = drafter.environment();
  environment.tile_width = side(is_pair ? size.children[0] : size);
  environment.tile_height = is_pair ? side(size.children[1]) : environment.tile_width;
}

void ReadImageLayer(const Element& table, Drafter& drafter) {
  source::Report& report = drafter.report();
  CheckKeys(table, {"Sprite", "z", "repeat_x", "repeat_y"}, report);
  const auto flag = [&](std::string_view key) {
    const Element* const value = Optional(table, key, Kind::kBool, report);
    return value != nullptr && value->truth;
  };
  if (drafter.environment().tile_width == 0) {
    report.Error(table.where, R"(an image layer needs the file's "tile_size", to know its scale)");
  }
  if (const Element* sprite = Required(table, "Sprite", Kind::kTable, report)) {
    drafter.AddImageLayer(*sprite, {"", ReadUpTo(table.Find("z"), limits::kMaxLevel, report),
                                    flag("repeat_x"), flag("repeat_y")});
  }
}

std::optional<Joint> ReadJoint(const Element& table, Drafter& drafter) {
  source::Report& report = drafter.report();
  const size_t errors = report.errors();
  CheckKeys(table, {"dungeon", "side", "shift", "at"}, report);
  Joint joint{table.where};
  if (const Element* name = Required(table, "dungeon", Kind::kText, report)) {
    drafter.vocabulary().dungeons.Check(name->text, name->where, report);
    if (name->text == drafter.name())
      report.Error(name->where, "a dungeon cannot be its own neighbour");
    joint.dungeon = name->text;
  }
  const Element *const side = table.Find("side"), *const at = table.Find("at");
  if (side != nullptr && at == nullptr) {
    joint.side = static_cast<Joint::Side>(ReadChoice(*side, Joint::kSideNames, report).value_or(0));
    joint.shift = ReadUpTo(table.Find("shift"), limits::kMaxCoordinate, report);
  } else if (at != nullptr && side == nullptr && table.Find("shift") == nullptr) {
    joint.at = ReadPosition(*at, report);
    if (joint.at && joint.at->z != 0)
      report.Error(at->where, "a neighbour lies on the same levels, so give only [x, y]");
  } else if (report.errors() == errors) {
    report.Error(table.where, R"(a neighbour needs a "side", such as "east", or else an "at")");
  }
  return report.errors() == errors ? std::optional(std::move(joint)) : std::nullopt;
}

}  // namespace

void ReadEnvironment(const Element& root, Drafter& drafter, std::vector<Joint>& joints) {
  if (const Element* light = root.Find("light")) drafter.SetLight(*light);
  if (const Element* size = root.Find("tile_size")) ReadTileSize(*size, drafter);
  for (const Element* table : Sections(root, "image_layer", drafter.report())) {
    ReadImageLayer(*table, drafter);
  }
  for (const Element* table : Sections(root, "neighbour", drafter.report())) {
    if (std::optional<Joint> joint = ReadJoint(*table, drafter))
      joints.push_back(*std::move(joint));
  }
}

}  // namespace realmkeep::world

#include "realm/admin/views.h"

#include <algorithm>
#include <map>

#include "dungeon/interaction/interactions.h"
#include "dungeon/objects/traits.h"
#include "dungeon/properties/appearance.h"
#include "realm/report/object_json.h"

namespace realmkeep {
namespace {

namespace admin = proto::admin;

std::string LabelOf(GameObject object) {
  const DungeonCore& core = DungeonCore::Of(object.dungeon());
  return std::string(realmkeep::LabelOf(core.table, core.Resolve(object)));
}

void ViewRelative(GameObject object, admin::ObjectReply::Relative& relative) {
  relative.set_id(object.id().ToString());
  relative.set_label(LabelOf(object));
}

// The rectangle around the objects of each level.
std::map<int32_t, Bounds> ExtentsOf(const DungeonCore& core) {
  std::map<int32_t, Bounds> extents;
  for (Slot slot = 0; slot < core.table.slot_count(); ++slot) {
    if (!core.table.live(slot)) continue;
    const auto [x, y, z] = core.table.at(slot);
    Bounds& extent = extents.try_emplace(z, Bounds{x, y, x, y}).first->second;
    extent = {std::min(extent.west, x), std::min(extent.north, y), std::max(extent.east, x),
              std::max(extent.south, y)};
  }
  return extents;
}

// What blocks a cell is what one most needs to see; after that, the topmost thing with a glyph.
admin::MapReply::Look LookOf(DungeonCore& core, Position cell) {
  std::vector<GameObject> stack = core.ObjectsAt(cell);
  if (const Slot own = core.tree.CellObject(cell); own != kNoSlot) {
    stack.insert(stack.begin(), core.Handle(own));
  }
  admin::MapReply::Look look;
  if (stack.empty()) return look;
  const GameObject blocker = core.FindBlocker({}, cell).object;
  const auto drawn = std::find_if(stack.rbegin(), stack.rend(), [](GameObject object) {
    const auto graphic = object.Get<Graphic>();
    return graphic && !graphic->glyph().empty();
  });
  const GameObject shown = blocker ? blocker : drawn != stack.rend() ? *drawn : stack.back();

  look.set_glyph(blocker ? "#" : ".");
  look.set_label(LabelOf(shown));
  if (const auto graphic = shown.Get<Graphic>()) {
    if (!graphic->glyph().empty()) look.set_glyph(graphic->glyph());
    if (const auto rgb = Graphic::ParseColor(graphic->color())) {
      look.set_color(fmt::format("#{:06x}", *rgb));
    }
  }
  return look;
}

}  // namespace

void ViewObject(DungeonCore& core, Slot slot, admin::ObjectReply& reply) {
  ObjectJson().Write(core, slot, *reply.mutable_json());
  const GameObject object = core.Handle(slot);
  if (!core.name().empty()) {
    admin::Cell& cell = *reply.mutable_cell();
    cell.set_dungeon(core.name());
    cell.set_x(object.position().x);
    cell.set_y(object.position().y);
    cell.set_z(object.position().z);
  }
  for (GameObject holder = object.parent(); holder; holder = holder.parent()) {
    ViewRelative(holder, *reply.add_holders());
  }
  for (const GameObject child : object.children()) ViewRelative(child, *reply.add_contents());
  for (const interaction::Activity& it : interaction::Activities(object)) {
    reply.add_chains(fmt::format(
        "{}  {} ({}), {}", it.chain, it.interaction, it.type,
        it.is_queued ? "queued" : fmt::format("at operation {}, after {}", it.counter, it.index)));
  }
  if (core.table[slot].own == nullptr) return;
  for (const Timer& timer : core.table[slot].own->timers) {
    admin::ObjectReply::Timer& view = *reply.add_timers();
    view.set_property(timer.type->name);
    view.set_name(timer.name);
    view.set_stalled(timer.stalled);
    view.set_due_in_ms(std::chrono::duration_cast<Milliseconds>(timer.due - core.now).count());
    view.set_period_ms(std::chrono::duration_cast<Milliseconds>(timer.period).count());
  }
}

absl::Status ViewMap(DungeonCore& core, const admin::MapRequest& request, admin::MapReply& reply) {
  const std::map<int32_t, Bounds> extents = ExtentsOf(core);
  for (const auto& [level, extent] : extents) reply.add_levels(level);
  const int32_t usual = extents.empty() || extents.contains(0) ? 0 : extents.begin()->first;
  const int32_t z = request.has_z() ? request.z() : usual;
  const Bounds nothing{0, 0, -1, -1};
  const Bounds whole = core.bounds().value_or(extents.contains(z) ? extents.at(z) : nothing);

  RK_ASSIGN_OR_RETURN(const Position corner,
                      Position::Checked(request.has_x() ? request.x() : whole.west,
                                        request.has_y() ? request.y() : whole.north, z));
  const auto fit = [](int32_t cells, uint32_t asked) {
    return std::clamp<int32_t>(cells, 0, std::min(asked, limits::kMaxMapViewSideCells));
  };
  const int32_t width = fit(whole.east - corner.x + 1, request.width());
  const int32_t height = fit(whole.south - corner.y + 1, request.height());
  reply.set_x(corner.x);
  reply.set_y(corner.y);
  reply.set_z(z);
  reply.set_width(width);
  reply.set_height(height);
  reply.set_cropped(corner.x > whole.west || corner.y > whole.north ||
                    corner.x + width <= whole.east || corner.y + height <= whole.south);

  std::map<std::pair<std::string, std::string>, uint32_t> indexes{{{"", ""}, 0}};
  reply.add_looks();
  for (int32_t y = 0; y < height; ++y) {
    for (int32_t x = 0; x < width; ++x) {
      admin::MapReply::Look look = LookOf(core, corner + Position{x, y});
      const auto [entry, is_new] =
          indexes.try_emplace({look.glyph(), look.color()}, indexes.size());
      if (is_new) *reply.add_looks() = std::move(look);
      reply.add_cells(entry->second);
    }
  }
  return absl::OkStatus();
}

}  // namespace realmkeep

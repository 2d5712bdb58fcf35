#include "dungeon/chronicle.h"

#include <algorithm>

#include "dungeon/character.h"
#include "proto/properties.pb.h"

namespace realmkeep {
namespace {

template <class State>
const State* StateOf(std::span<const PropertyState> properties) {
  for (const PropertyState& property : properties) {
    if (property.type->defaults == &State::default_instance()) {
      return static_cast<const State*>(property.state);
    }
  }
  return nullptr;
}

Mention MentionOf(const ObjectTable& table, Slot slot) {
  if (slot == kNoSlot) return {};
  const auto* const name = StateOf<proto::Name>(table.PropertiesOf(slot));
  const bool is_named = name != nullptr && !name->text().empty();
  const std::string& label = is_named ? name->text() : table.PrototypeOf(slot).name;
  constexpr size_t kMostLabelBytes = 100;
  return {table[slot].id, label.substr(0, kMostLabelBytes)};
}

void AddTraced(const DungeonCore& core, Slot root, Happening& happening) {
  core.tree.Walk(root, [&](Slot member, int /*depth*/) {
    const ObjectId id = core.table[member].id;
    if (IsTraced(id, core.table.ShapeOf(member))) happening.traced.push_back(id);
  });
}

Happening DescribeHappening(DungeonCore& core, Happening::Kind kind, Slot slot,
                            const Circumstances& how = {}) {
  const ObjectTable& table = core.table;
  const PropertyType* const running = core.dispatcher.running();
  Happening happening{.kind = kind,
                      .object = MentionOf(table, slot),
                      .at = table.at(slot),
                      .holder = MentionOf(table, table[slot].parent),
                      .actor = MentionOf(table, core.Resolve(how.actor)),
                      .cause = how.cause,
                      .property = running != nullptr ? running->name : "",
                      .destination = std::string(how.destination)};

  if (!Happening::IsEvent(kind)) AddTraced(core, slot, happening);
  return happening;
}

}  // namespace

bool IsTraced(ObjectId id, std::span<const PropertyState> properties) {
  return IsCharacter(id) || StateOf<proto::Portable>(properties) != nullptr;
}

void ChronicleBirths(DungeonCore& core, std::span<const Slot> roots) {
  if (!core.keeps_traces || roots.empty()) return;
  Happening births = DescribeHappening(core, Happening::kMade, roots.front());
  if (roots.size() > 1) births.object = {};
  for (const Slot root : roots.subspan(1)) AddTraced(core, root, births);
  if (!births.traced.empty()) core.out_tray.Add(std::move(births));
}

Happening DescribeTrade(GameObject item, GameObject giver, GameObject taker) {
  DungeonCore& core = DungeonCore::Of(item.dungeon());
  Happening trade =
      DescribeHappening(core, Happening::kTraded, core.Resolve(item), {Cause::kPlayer, giver});
  trade.holder = MentionOf(core.table, core.Resolve(taker));
  trade.at = taker.position();
  return trade;
}

void ChronicleTrade(Dungeon& dungeon, Happening trade) {
  DungeonCore& core = DungeonCore::Of(dungeon);
  if (core.reports_events) core.out_tray.Add(std::move(trade));
}

void Chronicle(Happening::Kind kind, GameObject object, const Circumstances& how) {
  if (!object) return;
  DungeonCore& core = DungeonCore::Of(object.dungeon());
  if (!(Happening::IsEvent(kind) ? core.reports_events : core.keeps_traces)) return;
  Happening happening = DescribeHappening(core, kind, core.Resolve(object), how);
  if (Happening::IsEvent(kind) || !happening.traced.empty())
    core.out_tray.Add(std::move(happening));
}

}  // namespace realmkeep

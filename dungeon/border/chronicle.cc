#include "dungeon/border/chronicle.h"

#include <algorithm>
#include <utility>

#include "dungeon/objects/traits.h"
#include "dungeon/save/label.h"
#include "dungeon/save/object_codec.h"

namespace realmkeep {
namespace {

Mention MentionOf(const ObjectTable& table, Slot slot) {
  if (slot == kNoSlot) return {};
  constexpr size_t kMostLabelBytes = 100;
  return {table.id(slot), std::string(LabelOf(table, slot).substr(0, kMostLabelBytes))};
}

void AddTraced(const DungeonCore& core, Slot root, TraceEvent& event) {
  core.tree.Walk(root, [&](Slot member, int /*depth*/) {
    const ObjectId id = core.table.id(member);
    if (IsTraced(id, core.table.ShapeOf(member))) event.traced.push_back(id);
  });
}

TraceEvent DescribeTraceEvent(DungeonCore& core, TraceEvent::Kind kind, Slot slot,
                              const Circumstances& how = {}) {
  const ObjectTable& table = core.table;
  const PropertyType* const running = core.dispatcher.running();
  TraceEvent event{.kind = kind,
                   .object = MentionOf(table, slot),
                   .at = table.at(slot),
                   .holder = MentionOf(table, table[slot].parent),
                   .actor = MentionOf(table, core.Resolve(how.actor)),
                   .count = how.count,
                   .cause = how.cause,
                   .property = running != nullptr ? running->name : "",
                   .destination = std::string(how.destination)};

  if (!TraceEvent::IsEvent(kind)) AddTraced(core, slot, event);

  // A split or a merge is in the traces of both stacks, and happens where the things end up.
  if (const Slot other = core.Resolve(how.other); other != kNoSlot) {
    event.other = MentionOf(table, other);
    AddTraced(core, other, event);
    if (kind == TraceEvent::kMerged) {
      event.at = table.at(other);
      event.holder = MentionOf(table, table[other].parent);
    }
  }
  return event;
}

}  // namespace

void ChronicleBirths(DungeonCore& core, std::span<const Slot> roots) {
  if (!core.keeps_traces || roots.empty()) return;
  TraceEvent births = DescribeTraceEvent(core, TraceEvent::kMade, roots.front());
  if (roots.size() > 1) births.object = {};
  for (const Slot root : roots.subspan(1)) AddTraced(core, root, births);
  if (!births.traced.empty()) core.out_tray.Add(std::move(births));
}

TraceEvent DescribeTrade(GameObject item, GameObject giver, GameObject taker) {
  DungeonCore& core = DungeonCore::Of(item.dungeon());
  TraceEvent trade =
      DescribeTraceEvent(core, TraceEvent::kTraded, core.Resolve(item), {Cause::kPlayer, giver});
  trade.holder = MentionOf(core.table, core.Resolve(taker));
  trade.at = taker.position();
  return trade;
}

void ChronicleTrade(Dungeon& dungeon, TraceEvent trade) {
  DungeonCore& core = DungeonCore::Of(dungeon);
  if (core.reports_events) core.out_tray.Add(std::move(trade));
}

void Chronicle(TraceEvent::Kind kind, GameObject object, const Circumstances& how) {
  if (!object) return;
  if (kind == TraceEvent::kDied) Chronicle(TraceEvent::kPerished, object, how);
  DungeonCore& core = DungeonCore::Of(object.dungeon());
  if (!(TraceEvent::IsEvent(kind) ? core.reports_events : core.keeps_traces)) return;
  TraceEvent event = DescribeTraceEvent(core, kind, core.Resolve(object), how);
  if (TraceEvent::IsEvent(kind) || !event.traced.empty()) core.out_tray.Add(std::move(event));
}

void ChronicleParcel(TraceEvent::Kind kind, GameObject parcel, ObjectId other) {
  if (!parcel) return;
  DungeonCore& core = DungeonCore::Of(parcel.dungeon());
  if (!core.keeps_traces) return;
  TraceEvent event = DescribeTraceEvent(core, kind, core.Resolve(parcel));
  event.other = {other, MentionOf(core.table, core.Resolve(core.Find(other))).label};
  if (!event.traced.empty()) core.out_tray.Add(std::move(event));
}

TraceEvent DescribeWaiting(const Catalog& catalog, const proto::Blueprint& parcel) {
  const proto::Object& root = parcel.objects(0);
  return {.kind = TraceEvent::kWaiting,
          .object = {IdOf(root), catalog[root.prototype()].name},
          .other = {Label::Of(parcel.label()).goal()},
          .traced = TracedAmong(catalog, parcel.objects())};
}

std::vector<ObjectId> TracedAmong(
    const Catalog& catalog, const google::protobuf::RepeatedPtrField<proto::Object>& objects) {
  std::vector<ObjectId> traced;
  for (const proto::Object& saved : objects) {
    const absl::StatusOr<NewObject> object = DecodeObject(catalog, saved, {});
    if (!object.ok()) continue;
    const bool is_traced = object->own != nullptr
                               ? IsTraced(object->id, object->own->properties)
                               : IsTraced(object->id, catalog[object->prototype].properties);
    if (is_traced) traced.push_back(object->id);
  }
  return traced;
}

}  // namespace realmkeep

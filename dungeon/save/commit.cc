#include "dungeon/save/commit.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "base/limits.h"
#include "dungeon/rules/lifetime.h"
#include "dungeon/save/environment_codec.h"
#include "dungeon/save/object_codec.h"
#include "dungeon/save/store_codec.h"
#include "proto/commit.pb.h"
#include "proto/serialized.h"

namespace realmkeep {
namespace {

// A commit cannot take back the bounds of an earlier one, but it can widen them to these.
constexpr Bounds kUnbounded{-limits::kMaxCoordinate, -limits::kMaxCoordinate,
                            limits::kMaxCoordinate, limits::kMaxCoordinate};

void EncodePlace(const DungeonCore& core, Slot slot, proto::Object& object) {
  const ObjectRecord& record = core.table[slot];
  if (const Slot before = core.tree.Before(slot); before != kNoSlot) object.set_after(before);
  if (record.parent != kNoSlot) return object.set_parent(record.parent);
  const Position at = core.table.at(slot);
  object.set_x(at.x);
  object.set_y(at.y);
  if (at.z != 0) object.set_z(at.z);
}

void EncodeSlots(const DungeonCore& core, const TimeBase& time, std::span<const Slot> slots,
                 proto::Commit& commit) {
  commit.mutable_objects()->Reserve(static_cast<int>(slots.size()));
  for (const Slot slot : slots) {
    proto::Object& object = *commit.add_objects();
    object.set_slot(slot);
    if (!core.table.live(slot)) continue;
    EncodeObject(core.table, slot, time, object);
    EncodePlace(core, slot, object);
  }
}

void EncodeRest(const DungeonCore& core, bool with_bounds, proto::Commit& commit) {
  commit.set_random_state(core.random_source.state());
  commit.set_next_serial(core.next_serial);
  commit.set_catalog_revision(core.catalog_revision);
  if (!with_bounds) return;
  SetBounds(core.saved_bounds, *commit.mutable_bounds());
  commit.set_title(core.saved_title);
  commit.set_environment(EncodeEnvironment(core.environment()));
}

std::string EncodeOverruns(const Overruns& overruns, const TimeBase& time) {
  proto::Overruns saved;
  for (const auto& [function, object, forgotten] : overruns.entries) {
    proto::Overruns::Entry& entry = *saved.add_entries();
    entry.set_function(function);
    entry.set_id_high(object.high);
    entry.set_id_low(object.low);
    entry.set_forgotten_us((forgotten - time.zero).count());
  }
  return Serialized(saved);
}

absl::Status LoadOverruns(const std::string& bytes, const TimeBase& time, Overruns& overruns) {
  proto::Overruns saved;
  if (!saved.ParseFromString(bytes)) return Damaged("its overruns do not parse");
  for (const proto::Overruns::Entry& entry : saved.entries()) {
    overruns.entries.push_back({entry.function(),
                                {entry.id_high(), entry.id_low()},
                                time.zero + Duration(entry.forgotten_us())});
  }
  return absl::OkStatus();
}

std::vector<Slot> LiveSlots(const ObjectTable& table) {
  std::vector<Slot> slots;
  for (Slot slot = 0; slot < table.slot_count(); ++slot) {
    if (table.live(slot)) slots.push_back(slot);
  }
  return slots;
}

absl::Status LoadRecords(DungeonCore& core, const TimeBase& time, const proto::Commit& commit) {
  const auto& objects = commit.objects();
  core.table.Restore(objects.empty() ? 0 : objects.rbegin()->slot() + 1);
  StatePool pool;
  for (const proto::Object& object : objects) {
    RK_ASSIGN_OR_RETURN(NewObject decoded, DecodeObject(*core.catalog, object, time, &pool));
    ObjectRecord& record = core.table[object.slot()];
    core.table.Identify(object.slot(), decoded.id);
    record.prototype = decoded.prototype;
    record.own = std::move(decoded.own);
    record.is_cell = decoded.is_cell;
    const Position at = core.table.at(object.slot()) = {object.x(), object.y(), object.z()};
    if (!at.WithinLimits()) return Damaged("{} is off the grid", decoded.id.ToString());
    if (!core.table.Enter(object.slot()))
      return Damaged("{} is there twice", decoded.id.ToString());
  }
  for (const proto::Commit::Stores& saved : commit.stores()) {
    const Slot slot = core.table.Find({saved.id_high(), saved.id_low()});
    if (slot == kNoSlot) return Damaged("it has a store of an object that is not there");
    RK_RETURN_IF_ERROR(DecodeStores(saved.stores(), core.table.Own(slot).stores));
  }
  core.table.FreeUnused();
  return absl::OkStatus();
}

// Links each run of siblings from its first, then checks that every object hangs from a cell.
absl::Status LoadTree(DungeonCore& core, const proto::Commit& commit) {
  ObjectTable& table = core.table;
  const auto is_holder = [&](Slot slot) {
    return slot < table.slot_count() && table.live(slot) && !table[slot].is_cell;
  };
  std::vector<const proto::Object*> follower(table.slot_count());
  for (const proto::Object& object : commit.objects()) {
    const bool sound = (!object.has_parent() || is_holder(object.parent())) &&
                       (!object.has_after() || is_holder(object.after())) &&
                       !(object.cell() && (object.has_parent() || object.has_after()));
    if (!sound) return Damaged("{} refers to an object that is not there", IdOf(object).ToString());
    if (object.has_after()) follower[object.after()] = &object;
  }

  std::vector<Slot> roots;
  for (const proto::Object& first : commit.objects()) {
    if (first.has_after()) continue;
    const Location location{first.has_parent() ? first.parent() : kNoSlot, table.at(first.slot())};
    for (const proto::Object* object = &first; object != nullptr;
         object = follower[object->slot()]) {
      table.at(object->slot()) = location.at;
      core.tree.Link(object->slot(), location);
      if (location.parent == kNoSlot) roots.push_back(object->slot());
    }
  }

  size_t reached = 0;
  for (const Slot root : roots) {
    core.tree.Walk(root, [&](Slot slot, int /*depth*/) {
      table.at(slot) = table.at(root);
      ++reached;
    });
  }
  if (reached != table.live_count()) {
    return Damaged("{} objects are neither on a cell nor inside one that is",
                   table.live_count() - reached);
  }
  return absl::OkStatus();
}

}  // namespace

void CutCommit(DungeonCore& core, const TimeBase& time, bool with_bounds, proto::Commit& commit) {
  EncodeSlots(core, time, core.funnel.TakeDirty(), commit);
  CutStores(core.table, core.funnel.TakeStoreChanges(), commit);
  EncodeRest(core, with_bounds, commit);
  if (core.overruns.dirty()) commit.set_overruns(EncodeOverruns(core.overruns, time));
  core.overruns.saved_changes = core.overruns.changes;
}

void CopyToCommit(const DungeonCore& core, const TimeBase& time, std::span<const Slot> slots,
                  bool with_bounds, proto::Commit& commit) {
  EncodeSlots(core, time, slots, commit);
  std::map<ObjectId, StoreChanges> stores;
  for (const Slot slot : slots) {
    if (core.table.live(slot) && core.table.StoresOf(slot) != nullptr)
      stores[core.table.id(slot)].whole = true;
  }
  CutStores(core.table, stores, commit);
  EncodeRest(core, with_bounds, commit);
  commit.set_overruns(EncodeOverruns(core.overruns, time));
}

void TakeSnapshot(const DungeonCore& core, const TimeBase& time, proto::Commit& commit) {
  CopyToCommit(core, time, LiveSlots(core.table), /*with_bounds=*/true, commit);
}

void SetBounds(const std::optional<Bounds>& bounds, proto::Commit::Bounds& field) {
  const auto [west, north, east, south] = bounds.value_or(kUnbounded);
  field.set_west(west);
  field.set_north(north);
  field.set_east(east);
  field.set_south(south);
}

std::optional<Bounds> BoundsOf(const proto::Commit::Bounds& field) {
  const Bounds bounds{field.west(), field.north(), field.east(), field.south()};
  return bounds == kUnbounded ? std::nullopt : std::optional(bounds);
}

absl::Status FoldObjects(proto::Commit& commit) {
  auto& objects = *commit.mutable_objects();
  std::vector<proto::Object*> latest, dropped;
  for (int i = 0; i < objects.size(); ++i) {
    proto::Object* object = &objects[i];
    if (object->slot() >= kSlotLimit) return Damaged("there is no slot {}", object->slot());
    if (object->slot() >= latest.size()) latest.resize(object->slot() + 1);
    proto::Object*& entry = latest[object->slot()];
    if (entry != nullptr) dropped.push_back(std::exchange(entry, nullptr));
    (IdOf(*object) ? entry : dropped.emplace_back()) = object;
  }
  std::erase(latest, nullptr);
  std::copy(dropped.begin(), dropped.end(),
            std::copy(latest.begin(), latest.end(), objects.pointer_begin()));
  objects.DeleteSubrange(static_cast<int>(latest.size()), static_cast<int>(dropped.size()));
  return FoldStores(commit);
}

absl::Status LoadCommit(DungeonCore& core, const TimeBase& time, const proto::Commit& commit) {
  core.random_source = Random(commit.random_state());
  core.next_serial = commit.next_serial();
  core.catalog_revision = commit.catalog_revision();
  core.saved_title = commit.title();
  RK_ASSIGN_OR_RETURN(Environment environment, DecodeEnvironment(commit.environment()));
  core.SetEnvironment(std::move(environment));
  if (commit.has_bounds()) core.saved_bounds = BoundsOf(commit.bounds());
  RK_RETURN_IF_ERROR(LoadOverruns(commit.overruns(), time, core.overruns));
  RK_RETURN_IF_ERROR(LoadRecords(core, time, commit));
  RK_RETURN_IF_ERROR(LoadTree(core, commit));
  for (const proto::Object& object : commit.objects()) core.funnel.Index(object.slot());
  return absl::OkStatus();
}

bool IsBehindCatalog(const DungeonCore& core) {
  return core.catalog_revision != core.catalog->revision() ||
         core.catalog->types().has_dropped_fields();
}

void CatchUpWithCatalog(DungeonCore& core) {
  if (!IsBehindCatalog(core)) return;
  const uint32_t since = std::exchange(core.catalog_revision, core.catalog->revision());
  const std::vector<Slot> slots = LiveSlots(core.table);
  RaiseOutdated(core, slots);
  RaisePrototypeEdits(core, slots, since);
}

}  // namespace realmkeep

#include "realm/host/parked_edit.h"

#include <vector>

#include "base/check.h"
#include "dungeon/rules/lifetime.h"
#include "dungeon/save/blueprint.h"
#include "dungeon/save/object_codec.h"
#include "proto/fields.h"

namespace realmkeep {
namespace {

void Unpack(DungeonCore& core, const proto::Traveller& traveller, const TimeBase& time) {
  const proto::Blueprint& blueprint = traveller.blueprint();
  const absl::StatusOr<std::vector<Slot>> slots = Materialize(
      core.table, core.funnel, blueprint, time, {traveller.x(), traveller.y(), traveller.z()});
  RK_CHECK(slots.ok());
  for (const Slot slot : *slots) {
    if (core.table.id(slot).birthplace() == core.identity.id)
      core.border.Forget(core.table.id(slot));
  }
  RaiseOutdated(core, *slots);
  if (blueprint.catalog_revision() != core.catalog_revision)
    RaisePrototypeEdits(core, *slots, blueprint.catalog_revision());
}

void Repack(DungeonCore& core, Slot root, const proto::Blueprint& before, const TimeBase& time) {
  std::vector<ObjectId> ids;
  for (const Slot slot : core.tree.Subtree(root)) ids.push_back(core.table.id(slot));
  proto::Blueprint blueprint;
  blueprint.set_catalog_revision(core.catalog_revision);
  TakeBlueprint(core.table, core.tree, root, time, blueprint);
  if (before.has_parked()) *blueprint.mutable_parked() = before.parked();
  if (before.crossing().is_landing()) blueprint.mutable_crossing()->set_is_landing(true);
  if (const absl::Status parked = core.border.Park(ids, blueprint); !parked.ok()) {
    return core.Warn(
        fmt::format("{} stays in play after an edit: {}", core.Describe(root), MessageOf(parked)));
  }
  core.funnel.Destroy(root);
}

}  // namespace

Reply::Result EditInPassing(HostedDungeon& dungeon, const proto::Traveller& traveller,
                            const AdminVerbs& verbs) {
  DungeonCore& core = dungeon.core;
  const ObjectId root = IdOf(traveller.blueprint().objects(0));
  proto::Input verb;
  RK_CHECK(verb.ParseFromString(traveller.edit()));
  const auto activate = [&](const auto& work) {
    dungeon.ActivateUnrecordable("an edit of a parked object", [&] {
      work();
      // No transfer that a handler starts may put it into play.
      if (const Slot slot = core.table.Find(root); slot != kNoSlot)
        core.funnel.SetLeaving(slot, false);
    });
  };

  TimeBase time;
  activate(
      [&] { Unpack(core, traveller, time = {core.now, core.border.realm_time().unix_epoch}); });
  Reply::Result result = absl::InternalError("it failed; the daemon's log says why");
  activate([&] {
    if (verbs && core.Find(IdOf(verb.about()))) verbs(core, verb, result);
  });
  activate([&] {
    if (const Slot slot = core.table.Find(root); slot != kNoSlot)
      Repack(core, slot, traveller.blueprint(), time);
  });
  return result;
}

}  // namespace realmkeep

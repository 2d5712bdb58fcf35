#include "base/text.h"
#include "dungeon/interaction/manager.h"
#include "dungeon/lifetime.h"
#include "dungeon/spawn.h"
#include "realm/admin/errands.h"
#include "realm/admin/verbs.h"
#include "realm/admin/views.h"
#include "realm/world/assignment.h"

namespace realmkeep::verbs {
namespace {

absl::StatusOr<ObjectId> ParseId(std::string_view text) {
  if (const std::optional<ObjectId> id = ObjectId::Parse(text)) return *id;
  return Invalid("\"{}\" is no object id; one looks like 8f1c0a52-7d3e-4b8a-9c11-2a6f0e5d7b90",
                 Printable(text));
}

// Runs `work` in the dungeon that has the place.
absl::Status AtPlace(RealmCore& realm, const api::Place& place, Errand errand,
                     absl::FunctionRef<absl::Status(DungeonCore&, const Place&)> work) {
  if (!place.has_cell()) {
    RK_ASSIGN_OR_RETURN(const ObjectId holder, ParseId(place.inside()));
    return WithObject(realm, holder, errand, [&](DungeonCore& core, Slot slot) {
      return work(core, Place::Inside(core.Handle(slot)));
    });
  }
  const api::Cell& cell = place.cell();
  RK_ASSIGN_OR_RETURN(const Roster::Entry dungeon, realm.roster.Find(cell.dungeon()));
  RK_ASSIGN_OR_RETURN(const Position at, Position::Checked(cell.x(), cell.y(), cell.z()));
  return InDungeon(realm, dungeon, errand, [&](DungeonCore& core) { return work(core, at); });
}

absl::Status CheckBounds(const DungeonCore& core, const Place& place) {
  if (!place.is_cell() || !core.bounds() || core.bounds()->Contains(place.position())) {
    return absl::OkStatus();
  }
  return Refused("{} is outside the bounds of {}, which are {}", place.position().ToString(),
                 core.name(), core.bounds()->ToString());
}

// Shows an object that has just been changed, once it has arrived wherever that sent it.
absl::Status ShowChanged(RealmCore& realm, ObjectId id, api::ObjectReply& reply) {
  absl::Status shown = WithObject(realm, id, Errand::kLookAndSave, [&](auto& core, Slot slot) {
    ViewObject(core, slot, reply);
    return absl::OkStatus();
  });
  if (!absl::IsNotFound(shown)) return shown;
  reply.set_json("null");
  return absl::OkStatus();
}

}  // namespace

absl::Status Spawn(RealmCore& realm, const api::SpawnRequest& request, api::SpawnReply& reply) {
  if (request.count() == 0) return Invalid("the count must be at least 1");
  if (request.prototype().empty()) return Invalid("name a prototype");
  std::vector<ObjectId> ids;
  RK_RETURN_IF_ERROR(AtPlace(
      realm, request.place(), Errand::kChange,
      [&](DungeonCore& core, const Place& place) -> absl::Status {
        if (const absl::Status inside = CheckBounds(core, place); !inside.ok()) {
          reply.add_warnings(std::string(MessageOf(inside)));
        }
        RK_ASSIGN_OR_RETURN(const std::vector<Slot> slots,
                            SpawnObjects(core, request.prototype(), place, request.count()));
        for (const Slot slot : slots) ids.push_back(core.table[slot].id);
        return absl::OkStatus();
      }));
  for (const ObjectId id : ids) reply.add_ids(id.ToString());
  return absl::OkStatus();
}

absl::Status Move(RealmCore& realm, const api::MoveRequest& request, api::ObjectReply& reply) {
  RK_ASSIGN_OR_RETURN(const ObjectId id, ParseId(request.id()));
  Destination to;
  int depth = 0;
  RK_RETURN_IF_ERROR(
      AtPlace(realm, request.place(), Errand::kLook, [&](DungeonCore& core, const Place& place) {
        if (core.name().empty()) return Refused("the object to go into is parked");
        to = {.dungeon = core.name(), .at = place.position(), .inside = place.holder().id()};
        if (to.inside) depth = core.tree.DepthOf(core.Resolve(place.holder())) + 1;
        return CheckBounds(core, place);
      }));

  absl::Status admitted;
  RK_RETURN_IF_ERROR(WithObject(realm, id, Errand::kChange, [&](DungeonCore& core, Slot slot) {
    const GameObject mover = core.Handle(slot);
    if (depth + core.tree.HeightOf(slot) > limits::kMaxContainmentDepth &&
        !mover.Holds(core.Find(to.inside))) {
      return Within(fmt::format("{} cannot go to {}", core.Describe(slot), to.inside.ToString()),
                    MoveResult(MoveResult::kTooDeep).ToStatus());
    }
    if (core.name() == to.dungeon) {
      const Place place = to.inside ? Place::Inside(core.Find(to.inside)) : to.at;
      return mover.Move(place, Cause::kAdmin).ToStatus();
    }
    const auto outcome = [&admitted](const absl::Status& status) { admitted = status; };
    return core.travel.Depart(mover, to, Cause::kAdmin, {}, outcome).ToStatus();
  }));
  RK_RETURN_IF_ERROR(admitted);
  return ShowChanged(realm, id, reply);
}

absl::Status Remove(RealmCore& realm, const api::ObjectRequest& request, api::RemoveReply& reply) {
  RK_ASSIGN_OR_RETURN(const ObjectId id, ParseId(request.id()));
  return WithObject(realm, id, Errand::kChange, [&](DungeonCore& core, Slot slot) {
    const std::vector<Slot> subtree = core.tree.Subtree(slot);
    core.Handle(slot).Remove(Cause::kAdmin);
    reply.set_objects(
        std::ranges::count_if(subtree, [&](Slot member) { return !core.table.live(member); }));
    return absl::OkStatus();
  });
}

absl::Status Set(RealmCore& realm, const api::SetRequest& request, api::ObjectReply& reply) {
  RK_ASSIGN_OR_RETURN(const ObjectId id, ParseId(request.id()));
  RK_RETURN_IF_ERROR(
      WithObject(realm, id, Errand::kChange, [&](DungeonCore& core, Slot slot) -> absl::Status {
        // Read here, as only this activation knows which catalog it has. Merged, so that a property
        // never hears of half a change.
        std::vector<Patch> patches;
        for (const std::string& assignment : request.assignments()) {
          RK_ASSIGN_OR_RETURN(const Patch patch,
                              ParseAssignment(assignment, core.catalog->types()));
          MergePatch(patches, patch);
        }
        Savepoint all_or_none(core);
        for (const Patch& patch : patches) {
          if (core.table.live(slot)) RK_RETURN_IF_ERROR(ApplyPatch(core, slot, patch));
        }
        all_or_none.Keep();
        return absl::OkStatus();
      }));
  return ShowChanged(realm, id, reply);
}

absl::Status Inspect(RealmCore& realm, const api::ObjectRequest& request, api::ObjectReply& reply) {
  RK_ASSIGN_OR_RETURN(const ObjectId id, ParseId(request.id()));
  return WithObject(realm, id, Errand::kLook, [&](DungeonCore& core, Slot slot) {
    ViewObject(core, slot, reply);
    return absl::OkStatus();
  });
}

absl::Status Interact(RealmCore& realm, const api::InteractRequest& request,
                      api::InteractReply& reply) {
  RK_ASSIGN_OR_RETURN(const ObjectId id, ParseId(request.id()));
  ObjectId aim;
  if (!request.target().empty()) {
    RK_ASSIGN_OR_RETURN(aim, ParseId(request.target()));
  }
  return WithObject(realm, id, Errand::kChange, [&](DungeonCore& core, Slot slot) -> absl::Status {
    const GameObject actor = core.Handle(slot), target = core.Find(aim);
    if (aim && !target) return NotFound("there is no object {} in {}", aim.ToString(), core.name());
    const std::string cannot = core.Describe(slot) + " is told";
    absl::StatusOr<interaction::Request> plan =
        interaction::Plan(actor, request.interaction(), target);
    if (!plan.ok())
      return absl::IsNotFound(plan.status()) ? plan.status() : Within(cannot, plan.status());
    plan->hold_ms = static_cast<double>(request.hold_ms());
    const absl::StatusOr<std::string> chain = interaction::Launch(actor, *plan, 0);
    RK_RETURN_IF_ERROR(Within(cannot, chain.status()));
    reply.set_chain(*chain);
    reply.set_interaction(std::string(interaction::NameIn(plan->root)));
    reply.set_running(std::ranges::count(interaction::Activities(actor), *chain,
                                         &interaction::Activity::chain) > 0);
    return absl::OkStatus();
  });
}

}  // namespace realmkeep::verbs

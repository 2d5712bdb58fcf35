#include "realm/admin/dungeon_verbs.h"

#include "base/text.h"
#include "dungeon/interaction/manager.h"
#include "dungeon/rules/lifetime.h"
#include "dungeon/rules/parcels.h"
#include "dungeon/rules/spawn.h"
#include "dungeon/rules/stalled_timers.h"
#include "dungeon/script/eval.h"
#include "proto/fields.h"
#include "realm/admin/views.h"
#include "realm/store/saved_realm.h"
#include "realm/world/assignment.h"

namespace realmkeep {
namespace {

namespace api = proto::admin;

// `holder` is the object that the verb is about.
absl::StatusOr<Place> PlaceNamed(const api::Place& place, GameObject holder) {
  if (!place.has_cell()) return Place::Inside(holder);
  RK_ASSIGN_OR_RETURN(const Position at,
                      Position::Checked(place.cell().x(), place.cell().y(), place.cell().z()));
  return Place(at);
}

absl::Status CheckBounds(const DungeonCore& core, const Place& place) {
  if (!place.is_cell() || !core.bounds() || core.bounds()->Contains(place.position())) {
    return absl::OkStatus();
  }
  return Refused("{} is outside the bounds of {}, which are {}", place.position().ToString(),
                 core.name(), core.bounds()->ToString());
}

absl::Status SpawnAt(DungeonCore& core, GameObject holder, const api::SpawnRequest& request,
                     api::SpawnReply& reply) {
  RK_ASSIGN_OR_RETURN(const Place place, PlaceNamed(request.place(), holder));
  if (const absl::Status inside = CheckBounds(core, place); !inside.ok()) {
    reply.add_warnings(std::string(MessageOf(inside)));
  }
  RK_ASSIGN_OR_RETURN(const std::vector<Slot> slots,
                      SpawnObjects(core, request.prototype(), place, request.count()));
  for (const Slot slot : slots) reply.add_ids(core.table.id(slot).ToString());
  return absl::OkStatus();
}

absl::Status FindTarget(DungeonCore& core, GameObject holder, const api::Place& named,
                        proto::AdminVerb::Target& target) {
  if (core.name().empty()) return Refused("the object to go into is parked");
  RK_ASSIGN_OR_RETURN(const Place place, PlaceNamed(named, holder));
  *target.mutable_to() =
      ExitTo({.dungeon = core.name(), .at = place.position(), .inside = holder.id()});
  if (holder) target.set_depth(core.tree.DepthOf(core.Resolve(holder)) + 1);
  return CheckBounds(core, place);
}

absl::Status MoveTo(DungeonCore& core, GameObject mover, const proto::AdminVerb::Target& target,
                    Reply::Result& result) {
  const Destination to = DestinationOf(target.to());
  const Slot slot = core.Resolve(mover);
  if (target.depth() + core.tree.HeightOf(slot) > limits::kMaxContainmentDepth &&
      !mover.Holds(core.Find(to.inside))) {
    return Within(fmt::format("{} cannot go to {}", core.Describe(slot), to.inside.ToString()),
                  MoveResult(MoveResult::kTooDeep).ToStatus());
  }
  if (to.dungeon.empty() && !CanBeParcel(core, mover))
    return Refused("a character cannot go into {}, which is parked", to.inside.ToString());
  if (core.name() == to.dungeon) {
    const Place place = to.inside ? Place::Inside(core.Find(to.inside)) : to.at;
    return mover.Move(place, Cause::kAdmin).ToStatus();
  }
  const auto on_outcome = [&result](const absl::Status& admitted) {
    if (!admitted.ok()) result = admitted;
  };
  return core.travel.Depart(mover, to, Cause::kAdmin, {}, on_outcome).ToStatus();
}

// Says how many objects are gone.
size_t RemoveWhole(DungeonCore& core, GameObject object) {
  const std::vector<Slot> subtree = core.tree.Subtree(core.Resolve(object));
  object.Remove(Cause::kAdmin);
  return std::ranges::count_if(subtree, [&](Slot member) { return !core.table.live(member); });
}

absl::Status Assign(DungeonCore& core, Slot slot, const api::SetRequest& request) {
  // Read here, as only this activation knows which catalog it has. Merged, so that a property
  // never hears of half a change.
  std::vector<Patch> patches;
  for (const std::string& assignment : request.assignments()) {
    RK_ASSIGN_OR_RETURN(const Patch patch, ParseAssignment(assignment, core.catalog->types()));
    MergePatch(patches, patch);
  }
  Savepoint all_or_none(core);
  for (const Patch& patch : patches) {
    if (core.table.live(slot)) RK_RETURN_IF_ERROR(ApplyPatch(core, slot, patch));
  }
  all_or_none.Keep();
  return absl::OkStatus();
}

absl::Status StartInteraction(DungeonCore& core, Slot slot, const api::InteractRequest& request,
                              api::InteractReply& reply) {
  ObjectId aim;
  if (!request.target().empty()) {
    RK_ASSIGN_OR_RETURN(aim, ParseId(request.target()));
  }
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
}

absl::Status Perform(DungeonCore& core, GameObject object, const proto::AdminVerb& verb,
                     proto::InputResult& outcome, Reply::Result& result) {
  switch (verb.kind_case()) {
    case proto::AdminVerb::kSpawn:
      return SpawnAt(core, object, verb.spawn(), *outcome.mutable_spawned());
    case proto::AdminVerb::kFindTarget:
      return FindTarget(core, object, verb.find_target(), *outcome.mutable_target());
    case proto::AdminVerb::kMove:
      return MoveTo(core, object, verb.move(), result);
    case proto::AdminVerb::kRemove:
      outcome.mutable_removed()->set_objects(RemoveWhole(core, object));
      return absl::OkStatus();
    case proto::AdminVerb::kSet:
      return Assign(core, core.Resolve(object), verb.set());
    case proto::AdminVerb::kInspect:
      ViewObject(core, core.Resolve(object), *outcome.mutable_object());
      return absl::OkStatus();
    case proto::AdminVerb::kInteract:
      return StartInteraction(core, core.Resolve(object), verb.interact(),
                              *outcome.mutable_interaction());
    case proto::AdminVerb::kMap:
      return ViewMap(core, verb.map(), *outcome.mutable_map());
    case proto::AdminVerb::kResume:
      outcome.mutable_resumed()->set_timers(ResumeTimers(core));
      return absl::OkStatus();
    case proto::AdminVerb::kEval:
      *outcome.mutable_evaluated() = script::Evaluate(core, verb.eval());
      return absl::OkStatus();
    case proto::AdminVerb::KIND_NOT_SET:
      break;
  }
  return Invalid("that is no verb");
}

}  // namespace

void ApplyAdminVerb(DungeonCore& core, const proto::Input& input, Reply::Result& result) {
  proto::InputResult outcome;
  const absl::Status status =
      Perform(core, core.Find(IdOf(input.about())), input.admin_verb(), outcome, result);
  result = status.ok() ? Reply::Result(std::move(outcome)) : status;
}

absl::StatusOr<ObjectId> ParseId(std::string_view text) {
  if (const std::optional<ObjectId> id = ObjectId::Parse(text)) return *id;
  return Invalid("\"{}\" is no object id; one looks like 8f1c0a52-7d3e-4b8a-9c11-2a6f0e5d7b90",
                 Printable(text));
}

}  // namespace realmkeep

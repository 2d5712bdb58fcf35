#include "dungeon/rules/travel.h"

#include <google/protobuf/arena.h>

#include <algorithm>
#include <functional>
#include <map>
#include <utility>

#include "base/limits.h"
#include "dungeon/border/chronicle.h"
#include "dungeon/objects/character.h"
#include "dungeon/rules/crossing.h"
#include "dungeon/rules/landing.h"
#include "dungeon/rules/lifetime.h"
#include "dungeon/rules/movement.h"
#include "dungeon/rules/parcels.h"
#include "dungeon/save/blueprint.h"
#include "proto/object.pb.h"

namespace realmkeep {
namespace {

// Null unless the traveller was parked from this very dungeon.
std::function<bool(GameObject)> IsNewSinceParking(DungeonId here,
                                                  const proto::Blueprint& traveller) {
  const proto::Blueprint::Moment& parked = traveller.parked();
  if (DungeonId{parked.dungeon()} != here) return nullptr;
  return [here, first = ObjectId::Mint(here, parked.boot(), parked.serial())](GameObject object) {
    return object.id().birthplace() == here && object.id() >= first;
  };
}

// Players who would change places do not block each other.
bool BlocksStep(DungeonCore& core, GameObject walker, Position cell) {
  const Veto blocker = core.FindBlocker(walker, cell);
  return blocker && !(core.catalog->logic().manners.swap_places &&
                      IsCharacter(blocker.object.id()) && !IsWalledOff(core, walker, cell));
}

void TellOfBlockedStep(const DungeonCore& core, GameObject walker) {
  if (IsCharacter(walker.id()))
    walker.Tell(core.catalog->phrases().Text("command.step.turned_back"));
}

void ChronicleArrival(GameObject traveller, const proto::Blueprint& blueprint) {
  if (!blueprint.has_label()) return Chronicle(TraceEvent::kArrived, traveller);
  const Label label = Label::Of(blueprint.label());
  if (label.returning) return ChronicleParcel(TraceEvent::kReturned, traveller, label.addressee);
  ChronicleParcel(TraceEvent::kDelivered, traveller, label.sender);
}

}  // namespace

MoveResult Travel::Depart(GameObject traveller, std::optional<Destination> to, Cause cause,
                          GameObject actor, OnSettled outcome) {
  if (to && !to->realm.empty()) {
    if (const Veto veto = AskToLeaveRealm(core_, traveller, to->realm)) return MoveResult(veto);
    return AskToLeave({traveller, Destination{.realm = to->realm}, std::move(outcome)}, cause,
                      actor);
  }
  const ObjectId sender = to && to->inside ? SenderOf(traveller) : ObjectId();
  if (!to || !(to->dungeon.empty() || to->dungeon == core_.name())) {
    return AskToLeave({traveller, std::move(to), std::move(outcome), sender}, cause, actor);
  }
  const GameObject holder = core_.Find(to->inside);
  if (to->inside && !holder && traveller && CanBeParcel(core_, traveller)) {
    return AskToLeave({traveller, Destination{.inside = to->inside}, nullptr, sender}, cause,
                      actor);
  }
  return MoveObject(core_, traveller, holder ? Place::Inside(holder) : CellFor(*to), cause, actor);
}

MoveResult Travel::StepOverEdge(GameObject player, Position cell) {
  const Environment::Neighbour* const neighbour = core_.environment().NeighbourAt(cell);
  if (neighbour == nullptr || neighbour->dungeon == core_.name()) return MoveResult::kOutOfBounds;
  const Position there{cell.x - neighbour->origin.x, cell.y - neighbour->origin.y, cell.z};
  return AskToLeave(
      {.traveller = player, .to = Destination{neighbour->dungeon, there}, .is_step = true},
      Cause::kPlayer, player);
}

MoveResult Travel::Ship(GameObject parcel, ObjectId addressee, ObjectId sender) {
  return AskToLeave({parcel, Destination{.inside = addressee}, nullptr, sender}, Cause::kRule, {});
}

MoveResult Travel::AskToLeave(Intent intent, Cause cause, GameObject actor) {
  const GameObject traveller = intent.traveller;
  const Slot slot = core_.Resolve(traveller);
  if (const auto why = CheckMovable(core_, slot)) return why;
  if (core_.table[slot].leaving) return MoveResult::kOvertaken;
  const Moving moving{{traveller, core_.PlaceOf(slot), Place(), cause, actor}};
  if (const MoveResult asked = AskToMove(core_, moving); !asked) return asked;
  if (core_.table[slot].leaving) return MoveResult::kOvertaken;

  Intend(std::move(intent));
  return MoveResult::kMoved;
}

void Travel::Expel(GameObject traveller, std::optional<Destination> to, OnSettled outcome) {
  Intend({traveller, std::move(to), std::move(outcome)});
}

void Travel::Surrender(GameObject object) { Intend({.traveller = object, .is_surrender = true}); }

void Travel::Intend(Intent intent) {
  core_.funnel.SetLeaving(core_.Resolve(intent.traveller), true);
  intents_.push_back(std::move(intent));
  core_.funnel.OnUndo([this] { return [this] { intents_.pop_back(); }; });
}

void Travel::NoteDestroyed(Slot root) {
  core_.tree.Walk(root, [&](Slot slot, int /*depth*/) {
    if (core_.table.id(slot).birthplace() == core_.identity.id) return;
    destroyed_.push_back(slot);
    core_.funnel.OnUndo([this] { return [this] { destroyed_.pop_back(); }; });
  });
}

void Travel::SettleAll() {
  // A handler may answer each refusal with another attempt.
  for (int round = 0; !intents_.empty() && round < limits::kMaxEventNesting; ++round) SettleRound();
  for (const Intent& intent : std::exchange(intents_, {})) {
    const Slot slot = core_.Resolve(intent.traveller);
    if (slot == kNoSlot) continue;
    core_.funnel.SetLeaving(slot, false);
    core_.Warn(fmt::format("transfers of {} passed the nesting limit of {} and were stopped",
                           core_.Describe(slot), limits::kMaxEventNesting));
  }
  for (const Slot slot : destroyed_) core_.border.Forget(core_.table.id(slot));
  destroyed_.clear();
}

void Travel::SettleRound() {
  std::vector<Intent> intents = std::exchange(intents_, {});
  // A move ends an intent by clearing the flag, so only an object's last intent can stand.
  for (auto intent = intents.rbegin(); intent != intents.rend(); ++intent) {
    const Slot slot = core_.Resolve(intent->traveller);
    if (slot != kNoSlot && core_.table[slot].leaving) {
      core_.funnel.SetLeaving(slot, false);
    } else {
      intent->traveller = {};
    }
  }

  // Parcels go first, from the inside out, or one could be carried off by its holder.
  if (std::ranges::any_of(intents, &Intent::is_parcel)) {
    std::multimap<int, Intent, std::greater<>> by_depth;
    for (Intent& intent : std::exchange(intents, {})) {
      const bool is_parcel = intent.is_parcel() && intent.traveller;
      const int depth = is_parcel ? core_.tree.DepthOf(core_.Resolve(intent.traveller)) : -1;
      by_depth.emplace(depth, std::move(intent));
    }
    for (auto& [depth, intent] : by_depth) intents.push_back(std::move(intent));
  }

  // All leave before any handler hears of it, or a handler could move one that is due to go.
  struct Result {
    const Intent& intent;
    ObjectId id;
    Position from;
    absl::Status status;
  };
  std::vector<Result> results;
  for (const Intent& intent : intents) {
    const Slot slot = core_.Resolve(intent.traveller);
    if (slot != kNoSlot) {
      results.push_back({intent, core_.table.id(slot), core_.table.at(slot), Leave(slot, intent)});
    }
    if (!intent.outcome) continue;
    intent.outcome(slot != kNoSlot ? results.back().status
                                   : MoveResult(MoveResult::kOvertaken).ToStatus());
  }
  for (const auto& [intent, id, from, status] : results) {
    const std::string_view dungeon = intent.to ? intent.to->dungeon : std::string_view();
    if (status.ok()) {
      core_.dispatcher.Tell(Departed{id, from, dungeon}, from);
    } else if (intent.is_crossing()) {
      TurnBack(core_, intent.traveller, intent.to->realm, MessageOf(status));
    } else if (intent.traveller) {
      if (intent.is_step) TellOfBlockedStep(core_, intent.traveller);
      core_.dispatcher.Tell(TransferRefused{intent.traveller, dungeon, status},
                            intent.traveller.position());
    }
  }
}

absl::Status Travel::Leave(Slot slot, const Intent& intent) {
  if (intent.is_crossing()) RK_RETURN_IF_ERROR(core_.border.CheckLink(intent.to->realm));
  // Null for all that goes to the registrar's keeping.
  const Destination* const to = intent.to && !intent.is_crossing() ? &*intent.to : nullptr;
  absl::InlinedVector<ObjectId, 16> ids;
  core_.tree.Walk(slot, [&](Slot member, int /*depth*/) { ids.push_back(core_.table.id(member)); });

  google::protobuf::Arena arena;
  auto& delivery = *google::protobuf::Arena::CreateMessage<proto::Delivery>(&arena);
  proto::Blueprint& blueprint = *delivery.mutable_traveller()->mutable_blueprint();
  blueprint.set_catalog_revision(core_.catalog_revision);
  TimeBase time = core_.border.realm_time();
  if (to == nullptr) time.zero = core_.now;
  TakeBlueprint(core_.table, core_.tree, slot, time, blueprint);
  if (to == nullptr && IsCharacter(ids.front())) {
    proto::Blueprint::Moment& parked = *blueprint.mutable_parked();
    parked.set_dungeon(static_cast<uint32_t>(core_.identity.id));
    parked.set_boot(core_.identity.boot);
    parked.set_serial(core_.next_serial);
  }
  if (intent.is_crossing()) blueprint.mutable_crossing()->set_realm(intent.to->realm);
  if (intent.is_surrender) blueprint.mutable_crossing()->set_is_landing(true);
  if (to != nullptr) Address(*to, *delivery.mutable_traveller(), intent.sender);
  if (intent.is_step) {
    proto::Traveller::Step& from = *delivery.mutable_traveller()->mutable_stepped_from();
    from.set_dungeon(core_.name());
    from.set_x(core_.table.at(slot).x);
    from.set_y(core_.table.at(slot).y);
  }
  if (intent.is_parcel()) {
    if (!CanBeParcel(core_, intent.traveller)) return Refused("a character cannot go in a parcel");
    MakeLabel(core_, core_.now, to->inside, intent.sender).WriteTo(*blueprint.mutable_label());
    RK_RETURN_IF_ERROR(core_.border.Ship(ids, delivery));
  } else {
    RK_RETURN_IF_ERROR(to != nullptr ? core_.border.Send(to->dungeon, ids, delivery)
                                     : core_.border.Park(ids, blueprint));
  }
  if (intent.is_parcel()) {
    ChronicleParcel(TraceEvent::kSent, core_.Handle(slot), to->inside);
  } else if (to != nullptr) {
    Chronicle(TraceEvent::kLeft, core_.Handle(slot), {.destination = to->dungeon});
  } else if (intent.is_crossing()) {
    const std::string abroad = "@" + intent.to->realm;
    Chronicle(TraceEvent::kLeft, core_.Handle(slot), {.destination = abroad});
    Chronicle(TraceEvent::kParked, core_.Handle(slot), {.destination = abroad});
  } else {
    Chronicle(TraceEvent::kParked, core_.Handle(slot));
  }
  core_.border.NoteDeparture(slot);
  core_.funnel.Destroy(slot);
  return absl::OkStatus();
}

absl::StatusOr<size_t> Travel::Arrive(const proto::Delivery& delivery) {
  const proto::Traveller& traveller = delivery.traveller();
  TimeBase time = core_.border.realm_time();
  if (traveller.unparked()) time.zero = core_.now;
  const proto::Traveller::Step& from = traveller.stepped_from();
  const Destination back{from.dungeon(), {from.x(), from.y(), traveller.z()}};
  return Arrive(traveller.blueprint(), time,
                {.at = {traveller.x(), traveller.y(), traveller.z()},
                 .landmark = traveller.landmark(),
                 .inside = {traveller.inside_high(), traveller.inside_low()}},
                traveller.has_stepped_from() ? &back : nullptr);
}

absl::StatusOr<size_t> Travel::Arrive(const proto::Blueprint& blueprint, const TimeBase& time,
                                      const Destination& at, const Destination* back) {
  const GameObject holder = at.inside ? core_.Find(at.inside) : GameObject();
  const Position wanted = holder ? holder.position() : CellFor(at);
  RK_ASSIGN_OR_RETURN(const std::vector<Slot> slots,
                      Materialize(core_.table, core_.funnel, blueprint, time, wanted));
  const Slot root = slots.front();
  const GameObject traveller = core_.Handle(root);
  core_.border.NoteArrival(root);

  Location location;
  const bool fits = holder && Locate(core_, Place::Inside(holder), core_.tree.HeightOf(root),
                                     location) == MoveResult::kMoved;
  const bool goes_back =
      back != nullptr && (wanted != at.at || BlocksStep(core_, traveller, wanted));
  if (fits) core_.funnel.Move(root, location);
  if (!fits && !goes_back) Land(traveller, blueprint);

  for (const Slot slot : slots) {
    const ObjectId id = core_.table.id(slot);
    if (id.birthplace() == core_.identity.id) core_.border.Forget(id);
  }
  ChronicleArrival(traveller, blueprint);
  if (core_.catalog->types().has_dropped_fields()) RaiseOutdated(core_, slots);
  if (blueprint.catalog_revision() != core_.catalog_revision) {
    RaisePrototypeEdits(core_, slots, blueprint.catalog_revision());
  }
  if (blueprint.has_crossing()) RaiseNovelties(core_, slots, blueprint.crossing());
  if (blueprint.has_label()) RaiseDelivered(traveller, Label::Of(blueprint.label()));
  if (traveller) core_.dispatcher.Tell(Arrived{traveller}, traveller.position());
  if (const proto::Crossing& crossing = blueprint.crossing(); crossing.has_refusal())
    TurnBack(core_, traveller, crossing.realm(), crossing.refusal());
  if (goes_back && traveller && !core_.table[root].leaving) {
    TellOfBlockedStep(core_, traveller);
    Expel(traveller, *back, nullptr);
  }
  return slots.size();
}

void Travel::Usher(GameObject newcomer) {
  if (!newcomer) return;
  const Position named = newcomer.position();
  core_.funnel.Move(core_.Resolve(newcomer),
                    {.at = FindLanding(core_, {newcomer, named}).value_or(named)});
  core_.dispatcher.Tell(Arrived{newcomer}, newcomer.position());
}

Position Travel::CellFor(const Destination& destination) {
  if (!destination.landmark.empty()) {
    const Savepoint read_only(core_);
    const Veto answer = core_.dispatcher.Ask(FindLandmark{destination.landmark}, {}, {});
    if (answer.object) return answer.object.position();
  }
  if (!destination.landmark.empty()) {
    core_.Complain(fmt::format("a traveller was sent to \"{}\", but nothing here has that name",
                               destination.landmark));
  }
  constexpr int32_t kMax = limits::kMaxCoordinate;
  Position cell =
      core_.saved_bounds.value_or(Bounds{-kMax, -kMax, kMax, kMax}).Clamp(destination.at);
  cell.z = std::clamp(cell.z, -limits::kMaxLevel, limits::kMaxLevel);
  return cell;
}

void Travel::Land(GameObject traveller, const proto::Blueprint& blueprint) {
  const Position named = traveller.position();
  const std::optional<Position> cell =
      FindLanding(core_, {traveller, named, limits::kMaxArrivalRadiusCells,
                          IsNewSinceParking(core_.identity.id, blueprint)});
  if (!cell) {
    if (blueprint.has_parked()) SendToStart(core_, traveller);
  } else if (*cell != named) {
    core_.funnel.Move(core_.Resolve(traveller), {.at = *cell});
  }
}

}  // namespace realmkeep

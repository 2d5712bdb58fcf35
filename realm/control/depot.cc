#include "realm/control/depot.h"

#include <algorithm>

#include "base/status.h"
#include "base/text.h"
#include "dungeon/game_object.h"
#include "dungeon/objects/character.h"
#include "dungeon/save/blueprint.h"
#include "dungeon/save/object_codec.h"
#include "proto/fields.h"
#include "proto/serialized.h"

namespace realmkeep {
namespace {

constexpr Duration kDepotRetry = Milliseconds(limits::kDepotRetryMs);

}  // namespace

void Depot::OnParked(const proto::Blueprint& blueprint) {
  if (!blueprint.has_label()) return;
  const proto::Object& root = blueprint.objects(0);
  Enqueue(IdOf(root), {Label::Of(blueprint.label()), root.prototype()});
}

void Depot::OnSent(const proto::Blueprint& blueprint) {
  Dequeue(IdOf(blueprint.objects(0)));
  for (const proto::Object& object : blueprint.objects()) OnSent(IdOf(object));
}

void Depot::OnSent(ObjectId object) {
  letters_.Wake(object);
  const auto queue = queues_.find(object);
  if (queue != queues_.end() && !queue->second.is_looking) LookAfter({}, object, State::kMoving);
}

absl::Status Depot::Redirect(ObjectId id, ObjectId addressee) {
  Label label = parcels_.at(id).label;
  label.returning = !addressee;
  if (addressee) label.addressee = addressee;
  if (!label.goal()) {
    return Refused("{} has no sender to go back to; name a place", id.ToString());
  }
  if (parked_.RootOf(label.goal()) == id) return MoveResult(MoveResult::kIntoItself).ToStatus();

  RK_ASSIGN_OR_RETURN(ParkedObjects::Parked parked, parked_.Read(id));
  label.WriteTo(*parked.blueprint.mutable_label());
  parked_.Keep(parked);
  Dequeue(id);
  OnParked(parked.blueprint);
  return absl::OkStatus();
}

Depot::State Depot::StateOf(const Parcel& parcel) const {
  const ObjectId goal = parcel.label.goal();
  return goal ? queues_.at(goal).state : State::kUnclaimed;
}

proto::admin::ParcelsReply Depot::Describe() const {
  constexpr const char* kStates[] = {"moving", "away", "stopped", "full", "unclaimed"};
  const std::shared_ptr<const Catalog> catalog = parts_.realm.catalog();
  const Duration now = parts_.clock.Now() - parts_.telemetry.unix_epoch;
  proto::admin::ParcelsReply reply;
  for (const auto& [id, parcel] : parcels_) {
    proto::admin::ParcelsReply::Parcel& entry = *reply.add_parcels();
    entry.set_id(id.ToString());
    entry.set_prototype((*catalog)[parcel.prototype].name);
    entry.set_addressee(parcel.label.addressee.ToString());
    if (parcel.label.sender) entry.set_sender(parcel.label.sender.ToString());
    entry.set_returning(parcel.label.returning && parcel.label.sender);
    entry.set_state(kStates[static_cast<size_t>(StateOf(parcel))]);
    entry.set_waited_ms((now.count() - parcel.label.posted_us) / 1000);
  }
  auto& parcels = *reply.mutable_parcels();
  std::sort(parcels.pointer_begin(), parcels.pointer_end(), [](const auto* a, const auto* b) {
    return std::pair(b->waited_ms(), std::string_view(a->id())) <
           std::pair(a->waited_ms(), std::string_view(b->id()));
  });
  return reply;
}

bool Depot::is_full() const {
  return parcels_.size() >= limits::kMaxWaitingParcels ||
         letters_.waiting_bytes() >= limits::kMaxHeldLetterBytes;
}

void Depot::Drop(ObjectId writer, const proto::Letter& letter) {
  losses_.Report("the registrar",
                 fmt::format("a letter \"{}\" from {} could be neither delivered nor returned",
                             Printable(letter.topic()), writer.ToString()),
                 parts_.clock.Now());
}

bool Depot::WaitsFor(ObjectId target, bool is_gone) {
  if ((is_gone && !IsCharacter(target)) || IsGone(target)) return false;
  if (!IsAway(target)) agenda_.After(kDepotRetry, [this, target] { letters_.Wake(target); });
  return true;
}

// Only this thread deletes dungeons, and nothing comes out of one that is deleted. A character can
// be made anew for as long as it has an account.
bool Depot::IsGone(ObjectId object) const {
  if (parked_.RootOf(object)) return false;
  const RealmDirectory& directory = *parts_.realm.directory;
  const DungeonId where = directory.WhereToLook(object);
  if (IsCharacter(object)) return where == kBirthplaceOfCharacters && !directory.AccountOf(object);
  return directory.PortOf(where) == nullptr && !parts_.realm.roster.Find(where);
}

bool Depot::IsAway(ObjectId object) const {
  return parked_.RootOf(object) || is_abroad(object) ||
         parts_.realm.directory->WhereToLook(object) == kBirthplaceOfCharacters;
}

void Depot::Enqueue(ObjectId id, const Parcel& parcel) {
  parcels_[id] = parcel;
  const ObjectId goal = parcel.label.goal();
  if (!goal) return;
  Queue& queue = queues_[goal];
  queue.parcels.emplace(parcel.label.posted_us, id);
  if (!queue.is_looking) LookAfter({}, goal, State::kMoving);
}

void Depot::Dequeue(ObjectId id) {
  const auto parcel = parcels_.extract(id);
  if (parcel.empty()) return;
  const Label& label = parcel.mapped().label;
  const auto queue = queues_.find(label.goal());
  if (queue == queues_.end()) return;
  queue->second.parcels.erase({label.posted_us, id});
  if (queue->second.parcels.empty() && !queue->second.is_looking) queues_.erase(queue);
}

void Depot::LookAfter(Duration pause, ObjectId goal, State state) {
  Queue& queue = queues_.at(goal);
  queue.state = state;
  queue.is_looking = true;
  agenda_.After(pause, [this, goal] { Look(goal); });
}

void Depot::Look(ObjectId goal) {
  Queue& queue = queues_.at(goal);
  const Directory& directory = *parts_.realm.directory;
  const DungeonId where = directory.WhereToLook(goal);
  const auto look_again = [&] {
    directory.Refresh(goal);
    LookAfter(queue.search.OnMiss().value_or(kDepotRetry), goal, State::kMoving);
  };
  if (queue.parcels.empty()) return TurnBack(goal);
  if (IsGone(goal))
    return queue.doubt.Confirms(directory, goal, where) ? TurnBack(goal) : look_again();
  if (IsAway(goal)) {
    queue.state = State::kAway;
    queue.is_looking = false;
    return;
  }
  if (where == kParked) return look_again();
  proto::Input input;
  SetId(goal, *input.mutable_about());
  input.mutable_measure_room();
  const auto on_result = [this, goal, where](const Reply::Result& result) {
    OnMeasured(goal, where, result);
  };
  const absl::Status posted =
      parts_.realm.Post(where, Share(std::move(input)), {.on_applied = agenda_.Here(on_result)});
  if (posted.ok()) return;
  directory.Refresh(goal);
  LookAfter(kDepotRetry, goal, absl::IsUnavailable(posted) ? State::kMoving : State::kStopped);
}

void Depot::OnMeasured(ObjectId goal, DungeonId where, const Reply::Result& result) {
  Queue& queue = queues_.at(goal);
  if (absl::IsNotFound(result.status()) && !IsCharacter(goal)) return TurnBack(goal);
  if (!result.ok()) {
    parts_.realm.directory->Refresh(goal);
    return LookAfter(queue.search.OnMiss().value_or(kDepotRetry), goal, State::kMoving);
  }
  queue.search.OnFound();
  if (result->room() == 0) return LookAfter(kDepotRetry, goal, State::kFull);

  absl::Status sent;
  for (uint64_t room = result->room(); room > 0 && sent.ok() && !queue.parcels.empty(); --room) {
    sent = Send(queue.parcels.begin()->second, where);
  }
  LookAfter(sent.ok() ? Duration() : kDepotRetry, goal, State::kMoving);
}

absl::Status Depot::Send(ObjectId id, DungeonId receiver) {
  if (!parts_.journal.has_room()) return Unavailable("storage is behind");
  RK_ASSIGN_OR_RETURN(ParkedObjects::Parked parked, parked_.Read(id));
  const Label label = parcels_.at(id).label;
  label.WriteTo(*parked.blueprint.mutable_label());

  proto::Delivery delivery;
  proto::Traveller& traveller = *delivery.mutable_traveller();
  *traveller.mutable_blueprint() = std::move(parked.blueprint);
  traveller.set_unparked(true);
  Address({.inside = label.goal()}, traveller);
  RK_RETURN_IF_ERROR(post_.Send(receiver, Serialized(delivery)));

  parked_.Erase(traveller.blueprint());
  for (const proto::Object& member : traveller.blueprint().objects())
    parts_.directory->Point(IdOf(member), receiver);
  OnSent(traveller.blueprint());
  return absl::OkStatus();
}

// The records keep their labels, since the next boot would come to the same conclusion.
void Depot::TurnBack(ObjectId goal) {
  const Queue queue = std::move(queues_.extract(goal).mapped());
  for (const auto& [posted_us, id] : queue.parcels) {
    Parcel parcel = parcels_.at(id);
    parcel.label.TurnBack();
    Enqueue(id, parcel);
  }
}

}  // namespace realmkeep

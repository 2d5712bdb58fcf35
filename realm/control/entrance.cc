#include "realm/control/entrance.h"

#include <utility>

#include "dungeon/objects/character.h"
#include "dungeon/save/blueprint.h"
#include "proto/fields.h"
#include "proto/serialized.h"
#include "realm/store/saved_realm.h"
#include "task/post/search.h"

namespace realmkeep {
namespace {

Entrance::OnResult Telling(const Done& done) {
  return [done](const Reply::Result& result) { done(result.status()); };
}

Reply::Result ResultIn(const proto::Receipt& receipt) {
  RK_RETURN_IF_ERROR(StatusOf(receipt.failure()));
  proto::InputResult result;
  RK_CHECK(result.ParseFromString(receipt.result()));
  return result;
}

}  // namespace

absl::Status Entrance::Unpark(ObjectId object, const Destination& to, const Done& done) {
  RK_RETURN_IF_ERROR(life_cycle_.Subject(to.dungeon).status());
  const ObjectId root = parked_.RootOf(object);
  if (!root) return NotFound("{} is not parked", object.ToString());
  if (root != object) {
    return NotFound("{} is not parked by itself, but inside {}", object.ToString(),
                    root.ToString());
  }
  RK_ASSIGN_OR_RETURN(ParkedObjects::Parked parked, parked_.Read(root));
  return SendParked(object, std::move(parked), to, Telling(done));
}

absl::Status Entrance::Recall(ObjectId character, const Destination& fallback, const Done& done) {
  const ObjectId root = parked_.RootOf(character);
  if (!root) return Unavailable("{} is still on its way to be parked", character.ToString());
  RK_ASSIGN_OR_RETURN(ParkedObjects::Parked parked, parked_.Read(root));
  const LifeCycle::Member* const home = HomeOf(parked);
  const Destination to = home != nullptr && home->in_play() ? parked.from : fallback;
  return SendParked(character, std::move(parked), to, Telling(done));
}

absl::Status Entrance::Edit(const proto::Input& verb, const Destination& fallback,
                            OnResult on_result) {
  const ObjectId object = IdOf(verb.about()), root = parked_.RootOf(object);
  if (!root) return Missed();
  if (depot_.parcels().contains(root))
    return Refused("{} is in a parcel that waits; release that first", object.ToString());
  RK_ASSIGN_OR_RETURN(ParkedObjects::Parked parked, parked_.Read(root));
  const LifeCycle::Member* const home = HomeOf(parked);
  // A stopped dungeon may start again, so only what is about to be destroyed gives up its place
  // there.
  const bool is_doomed = object == root && verb.admin_verb().has_remove();
  const bool keeps_place = home != nullptr && (home->in_play() || !is_doomed);
  const Destination host = keeps_place ? parked.from : fallback;
  if (host.dungeon.empty())
    return Refused("{} is parked, and its dungeon is gone", object.ToString());
  return SendParked(root, std::move(parked), host, std::move(on_result), &verb);
}

absl::Status Entrance::Relocate(ObjectId character, const Destination& to, const Done& done) {
  const ObjectId root = parked_.RootOf(character);
  if (!root) return Missed();
  if (!IsCharacter(character)) return Refused("{} is parked", character.ToString());
  if (to.inside)
    return Refused("{} is parked, so it can only be moved to a cell", character.ToString());
  RK_ASSIGN_OR_RETURN(ParkedObjects::Parked parked, parked_.Read(root));
  if (root != character) {
    proto::Blueprint own = DetachFrom(parked.blueprint, character);
    parked_.Keep(parked);
    parked.blueprint = std::move(own);
  }
  parked.from = to;
  parked.blueprint.clear_parked();
  parked_.Keep(parked);
  parts_.journal.Append({.records = parked_.TakeWrites()});
  parts_.journal.WhenDurable([done] { done(absl::OkStatus()); });
  return absl::OkStatus();
}

// A private dungeon that has the name of a retired one may be another party's.
const LifeCycle::Member* Entrance::HomeOf(const ParkedObjects::Parked& parked) const {
  const auto found = life_cycle_.members().find(parked.from.dungeon);
  if (found == life_cycle_.members().end()) return nullptr;
  const proto::DungeonRecord& record = found->second.record;
  const bool is_namesake = record.is_private() && parked.blueprint.has_parked() &&
                           parked.blueprint.parked().dungeon() != record.id();
  return is_namesake ? nullptr : &found->second;
}

absl::Status Entrance::SendParked(ObjectId object, ParkedObjects::Parked parked,
                                  const Destination& to, OnResult on_result,
                                  const proto::Input* verb) {
  const bool is_whole = IdOf(parked.blueprint.objects(0)) == object;
  proto::Delivery delivery;
  proto::Traveller& traveller = *delivery.mutable_traveller();
  *traveller.mutable_blueprint() =
      is_whole ? std::move(parked.blueprint) : DetachFrom(parked.blueprint, object);
  traveller.mutable_blueprint()->clear_label();
  traveller.set_unparked(true);
  if (verb != nullptr) traveller.set_edit(Serialized(*verb));
  Address(to, traveller);
  RK_ASSIGN_OR_RETURN(const DungeonId receiver, Send(to.dungeon, delivery));

  parked_.Erase(traveller.blueprint());
  if (!is_whole) parked_.Keep(parked);
  for (const proto::Object& member : traveller.blueprint().objects()) {
    parts_.directory->Point(IdOf(member), receiver);
  }
  depot_.OnSent(traveller.blueprint());
  awaited_.emplace(object, std::move(on_result));
  return absl::OkStatus();
}

absl::Status Entrance::MakeCharacter(ObjectId character, const std::string& name,
                                     const std::string& prototype, const Destination& at,
                                     const Done& done, bool is_first, const proto::Stamp& stamp) {
  RK_CHECK(IsCharacter(character));
  if (parts_.realm.directory->EntryOf(character) != DungeonId::kNone) {
    parts_.realm.directory->Refresh(character);
    return Unavailable("there is a character {} already", character.ToString());
  }
  proto::Delivery delivery;
  proto::NewCharacter& made = *delivery.mutable_new_character();
  made.set_id_high(character.high);
  made.set_id_low(character.low);
  made.set_name(name);
  made.set_prototype(prototype);
  made.set_x(at.at.x);
  made.set_y(at.at.y);
  made.set_z(at.at.z);
  made.set_is_first(is_first);
  if (stamp.has_login()) *made.mutable_stamp() = stamp;
  RK_ASSIGN_OR_RETURN(const DungeonId receiver, Send(at.dungeon, delivery));
  parts_.directory->Point(character, receiver);
  depot_.OnSent(character);
  awaited_.emplace(character, Telling(done));
  return absl::OkStatus();
}

absl::StatusOr<DungeonId> Entrance::Send(const std::string& dungeon,
                                         const proto::Delivery& delivery) {
  RK_ASSIGN_OR_RETURN(const LifeCycle::Member* const member, life_cycle_.Subject(dungeon));
  if (!member->in_play()) return Refused("{} is stopped", dungeon);
  RK_RETURN_IF_ERROR(post_.Send(IdOf(member->record), Serialized(delivery)));
  return IdOf(member->record);
}

void Entrance::OnReceipt(const proto::Receipt& receipt) {
  const ObjectId id{receipt.id_high(), receipt.id_low()};
  const auto first = awaited_.lower_bound(id);
  // Nobody awaits one for what was sent before a crash.
  if (first == awaited_.end() || first->first != id) return;
  parts_.journal.WhenDurable([on_result = std::move(awaited_.extract(first).mapped()),
                              result = ResultIn(receipt)] { on_result(result); });
}

void Entrance::OnShutdown() {
  for (const auto& [id, on_result] : std::exchange(awaited_, {})) on_result(proto::InputResult());
}

}  // namespace realmkeep

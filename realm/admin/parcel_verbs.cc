#include <algorithm>

#include "realm/admin/calls.h"
#include "realm/admin/dungeon_verbs.h"
#include "realm/admin/verbs.h"
#include "realm/control/registrar.h"
#include "realm/store/saved_realm.h"

namespace realmkeep::verbs {
namespace {

void Describe(const RealmCore& realm, const Depot& depot, api::ParcelsReply& reply) {
  constexpr const char* kStates[] = {"moving", "away", "stopped", "full", "unclaimed"};
  const std::shared_ptr<const Catalog> catalog = realm.state.catalog();
  const Duration now = realm.node.clock->Now() - realm.node.time.unix_epoch;
  for (const auto& [id, parcel] : depot.parcels()) {
    api::ParcelsReply::Parcel& entry = *reply.add_parcels();
    entry.set_id(id.ToString());
    entry.set_prototype((*catalog)[parcel.prototype].name);
    entry.set_addressee(parcel.label.addressee.ToString());
    if (parcel.label.sender) entry.set_sender(parcel.label.sender.ToString());
    entry.set_returning(parcel.label.returning && parcel.label.sender);
    entry.set_state(kStates[static_cast<size_t>(depot.StateOf(parcel))]);
    entry.set_waited_ms((now.count() - parcel.label.posted_us) / 1000);
  }
}

// Where a parcel is to go instead. With no place, it is nowhere: back to its sender.
absl::StatusOr<Destination> DestinationFor(RealmCore& realm, const api::MoveRequest& request) {
  if (!request.has_place()) return Destination();
  proto::AdminVerb verb;
  if (!request.place().has_cell()) {
    RK_ASSIGN_OR_RETURN(const ObjectId holder, ParseId(request.place().inside()));
    verb.mutable_inspect();
    RK_RETURN_IF_ERROR(AskAbout(realm, holder, Access::kLook, std::move(verb)).status());
    return Destination{.inside = holder};
  }
  *verb.mutable_find_target() = request.place();
  RK_ASSIGN_OR_RETURN(
      const proto::InputResult found,
      AskDungeon(realm, request.place().cell().dungeon(), Access::kLook, std::move(verb)));
  return DestinationOf(found.target().to());
}

}  // namespace

absl::Status Parcels(RealmCore& realm, const api::Nothing& /*request*/, api::ParcelsReply& reply) {
  const auto list = std::make_shared<api::ParcelsReply>();
  const auto describe = [&realm, list](Registrar& registrar, const Done& done) {
    Describe(realm, registrar.depot(), *list);
    done(absl::OkStatus());
    return absl::OkStatus();
  };
  RK_RETURN_IF_ERROR(
      Await([&](Done done) { Registrar::Request(realm.state, std::move(done), describe); }));
  reply.Swap(list.get());
  auto& parcels = *reply.mutable_parcels();
  std::sort(parcels.pointer_begin(), parcels.pointer_end(), [](const auto* a, const auto* b) {
    return std::pair(b->waited_ms(), std::string_view(a->id())) <
           std::pair(a->waited_ms(), std::string_view(b->id()));
  });
  return absl::OkStatus();
}

absl::Status Release(RealmCore& realm, const api::MoveRequest& request, api::Nothing& /*reply*/) {
  RK_ASSIGN_OR_RETURN(const ObjectId id, ParseId(request.id()));
  RK_ASSIGN_OR_RETURN(const Destination to, DestinationFor(realm, request));
  return AwaitChange(realm, [&](Done done) {
    Registrar::Request(realm.state, std::move(done),
                       [id, to](Registrar& registrar, const Done& done) {
                         return registrar.ReleaseParcel(id, to, done);
                       });
  });
}

}  // namespace realmkeep::verbs

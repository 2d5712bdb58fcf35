#include <algorithm>

#include "proto/fields.h"
#include "realm/admin/calls.h"
#include "realm/admin/dungeon_verbs.h"
#include "realm/admin/verbs.h"
#include "realm/control/registrar.h"
#include "realm/store/saved_realm.h"

namespace realmkeep::verbs {
namespace {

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
  proto::Petition petition;
  petition.mutable_list_parcels();
  RK_ASSIGN_OR_RETURN(proto::InputResult outcome,
                      AskRegistrar(realm, petition, /*is_change=*/false));
  reply.Swap(outcome.mutable_parcels());
  return absl::OkStatus();
}

absl::Status Release(RealmCore& realm, const api::MoveRequest& request, api::Nothing& /*reply*/) {
  RK_ASSIGN_OR_RETURN(const ObjectId id, ParseId(request.id()));
  RK_ASSIGN_OR_RETURN(const Destination to, DestinationFor(realm, request));
  proto::Petition petition;
  SetId(id, *petition.mutable_object());
  *petition.mutable_release_parcel() = ExitTo(to);
  return AskRegistrar(realm, petition, /*is_change=*/true).status();
}

}  // namespace realmkeep::verbs

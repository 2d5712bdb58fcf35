#include "proto/fields.h"
#include "realm/admin/calls.h"
#include "realm/admin/dungeon_verbs.h"
#include "realm/admin/verbs.h"
#include "realm/store/saved_realm.h"

namespace realmkeep::verbs {
namespace {

Reply::Result AskAboutNamed(RealmCore& realm, std::string_view named, Access access,
                            proto::AdminVerb verb) {
  RK_ASSIGN_OR_RETURN(const ObjectId id, ParseId(named));
  return AskAbout(realm, id, access, std::move(verb));
}

// Asks the dungeon that has the place.
Reply::Result AskAt(RealmCore& realm, const api::Place& place, Access access,
                    proto::AdminVerb verb) {
  return place.has_cell() ? AskDungeon(realm, place.cell().dungeon(), access, std::move(verb))
                          : AskAboutNamed(realm, place.inside(), access, std::move(verb));
}

// With no dungeon named, what goes into a parked object goes as a parcel.
absl::StatusOr<proto::AdminVerb::Target> FindTarget(RealmCore& realm, const api::Place& place) {
  const std::optional<ObjectId> holder = ObjectId::Parse(place.inside());
  if (holder) RK_RETURN_IF_ERROR(Locate(realm, *holder).status());
  if (holder && realm.state.directory->EntryOf(*holder) == kParked) {
    proto::AdminVerb::Target target;
    *target.mutable_to() = ExitTo({.inside = *holder});
    return target;
  }
  proto::AdminVerb verb;
  *verb.mutable_find_target() = place;
  RK_ASSIGN_OR_RETURN(const proto::InputResult found,
                      AskAt(realm, place, Access::kLook, std::move(verb)));
  return found.target();
}

absl::Status Show(RealmCore& realm, std::string_view id, Access access, api::ObjectReply& reply) {
  proto::AdminVerb verb;
  verb.mutable_inspect();
  RK_ASSIGN_OR_RETURN(proto::InputResult outcome,
                      AskAboutNamed(realm, id, access, std::move(verb)));
  reply.Swap(outcome.mutable_object());
  return absl::OkStatus();
}

// Changes an object, and shows it once it has arrived wherever that sent it.
absl::Status ChangeAndShow(RealmCore& realm, std::string_view id, proto::AdminVerb verb,
                           api::ObjectReply& reply) {
  RK_RETURN_IF_ERROR(AskAboutNamed(realm, id, Access::kChange, std::move(verb)).status());
  absl::Status shown = Show(realm, id, Access::kLookAndSave, reply);
  if (!absl::IsNotFound(shown)) return shown;
  reply.set_json("null");
  return absl::OkStatus();
}

}  // namespace

absl::Status Spawn(RealmCore& realm, const api::SpawnRequest& request, api::SpawnReply& reply) {
  if (request.count() == 0) return Invalid("the count must be at least 1");
  if (request.prototype().empty()) return Invalid("name a prototype");
  proto::AdminVerb verb;
  *verb.mutable_spawn() = request;
  RK_ASSIGN_OR_RETURN(proto::InputResult outcome,
                      AskAt(realm, request.place(), Access::kChange, std::move(verb)));
  reply.Swap(outcome.mutable_spawned());
  return absl::OkStatus();
}

absl::Status Move(RealmCore& realm, const api::MoveRequest& request, api::ObjectReply& reply) {
  RK_RETURN_IF_ERROR(ParseId(request.id()).status());
  proto::AdminVerb verb;
  RK_ASSIGN_OR_RETURN(*verb.mutable_move(), FindTarget(realm, request.place()));
  return ChangeAndShow(realm, request.id(), std::move(verb), reply);
}

absl::Status Remove(RealmCore& realm, const api::ObjectRequest& request, api::RemoveReply& reply) {
  proto::AdminVerb verb;
  verb.mutable_remove();
  RK_ASSIGN_OR_RETURN(const proto::InputResult outcome,
                      AskAboutNamed(realm, request.id(), Access::kChange, std::move(verb)));
  reply = outcome.removed();
  return absl::OkStatus();
}

absl::Status Set(RealmCore& realm, const api::SetRequest& request, api::ObjectReply& reply) {
  proto::AdminVerb verb;
  *verb.mutable_set() = request;
  return ChangeAndShow(realm, request.id(), std::move(verb), reply);
}

absl::Status Inspect(RealmCore& realm, const api::ObjectRequest& request, api::ObjectReply& reply) {
  return Show(realm, request.id(), Access::kLook, reply);
}

absl::Status Interact(RealmCore& realm, const api::InteractRequest& request,
                      api::InteractReply& reply) {
  proto::AdminVerb verb;
  *verb.mutable_interact() = request;
  RK_ASSIGN_OR_RETURN(const proto::InputResult outcome,
                      AskAboutNamed(realm, request.id(), Access::kChange, std::move(verb)));
  reply = outcome.interaction();
  return absl::OkStatus();
}

}  // namespace realmkeep::verbs

#include "realm/admin/link_verbs.h"

#include "proto/link_state.pb.h"
#include "proto/serialized.h"
#include "realm/admin/calls.h"
#include "realm/admin/lobby_calls.h"
#include "realm/link/identity.h"

namespace realmkeep::verbs {
namespace {

absl::StatusOr<proto::LinkAnswer> AskAboutLinks(RealmCore& realm,
                                                const proto::LinkPetition& request,
                                                bool is_change) {
  proto::Petition petition;
  petition.set_link(Serialized(request));
  RK_ASSIGN_OR_RETURN(const proto::InputResult result, AskRegistrar(realm, petition, is_change));
  proto::LinkAnswer answer;
  RK_CHECK(answer.ParseFromString(result.link()));
  return answer;
}

}  // namespace

absl::Status Identity(RealmCore& realm, const std::filesystem::path& world,
                      api::IdentityReply& reply) {
  proto::LinkPetition request;
  request.set_identify("");
  RK_ASSIGN_OR_RETURN(proto::LinkAnswer answer, AskAboutLinks(realm, request, /*is_change=*/true));
  if (answer.secret().empty()) {
    RK_ASSIGN_OR_RETURN(*request.mutable_identify(), links::ProvideKeyFile(world));
    RK_ASSIGN_OR_RETURN(answer, AskAboutLinks(realm, request, /*is_change=*/true));
  }
  reply.set_key(links::Hex(links::PublicKeyOf(answer.secret())));
  return absl::OkStatus();
}

absl::Status Links(RealmCore& realm, const api::Nothing& /*request*/, api::LinksReply& reply) {
  proto::LinkPetition request;
  request.mutable_list();
  RK_ASSIGN_OR_RETURN(const proto::LinkAnswer answer,
                      AskAboutLinks(realm, request, /*is_change=*/false));
  reply = answer.links();
  return absl::OkStatus();
}

absl::Status ChangeLink(RealmCore& realm, const api::LinkRequest& request, api::LinkReply& reply) {
  proto::LinkPetition change;
  *change.mutable_change() = request;
  RK_ASSIGN_OR_RETURN(const proto::LinkAnswer answer,
                      AskAboutLinks(realm, change, /*is_change=*/true));
  reply = answer.links().links(0);
  return absl::OkStatus();
}

absl::Status SendHome(RealmCore& realm, const api::SendHomeRequest& request,
                      api::Nothing& /*reply*/) {
  return AwaitLobby(realm, Access::kChange,
                    [name = request.account()](players::Lobby& lobby, const Realm::Done& done) {
                      const absl::StatusOr<const players::Account*> account =
                          FindAccount(lobby, name);
                      account.ok() ? lobby.SendHome(**account, done) : done(account.status());
                    });
}

}  // namespace realmkeep::verbs

#include "realm/admin/moderation_verbs.h"

#include "realm/admin/lobby_calls.h"

namespace realmkeep::verbs {
namespace {

using players::Account;
using players::Lobby;
using players::Moderator;
using players::Terms;

// No account can have this name.
constexpr const char* kOperator = "the operator";

// Reads the request's terms, and notes them in the reply.
absl::StatusOr<Terms> TermsOf(Lobby& lobby, const char* kind, const api::SanctionRequest& request,
                              api::SanctionReply& reply) {
  RK_ASSIGN_OR_RETURN(Terms terms, Terms::Read(request.span(), request.reason(), *lobby.phrases()));
  reply.mutable_sanction()->set_kind(kind);
  reply.mutable_sanction()->set_until_ms(lobby.moderator().EndOf(terms));
  reply.mutable_sanction()->set_reason(terms.reason);
  return terms;
}

absl::Status BanAddress(Lobby& lobby, const api::SanctionRequest& request,
                        api::SanctionReply& reply) {
  Moderator& moderator = lobby.moderator();
  RK_ASSIGN_OR_RETURN(const Terms terms, TermsOf(lobby, "address", request, reply));
  RK_ASSIGN_OR_RETURN(const Subnet range, moderator.RangeOf(request.target()));
  reply.mutable_sanction()->set_target(range.ToString());
  if (request.lift()) return moderator.Unban(range);
  for (const Account* const player : moderator.PlayersIn(range))
    reply.add_sent_away(player->name());
  return moderator.Ban(range, terms);
}

absl::Status SaveLogbook(RealmCore& realm) {
  RK_ASSIGN_OR_RETURN(const auto logbook, LogbookOf(realm));
  RK_RETURN_IF_ERROR(Within("the change was made, but is not saved yet", logbook->Flush()));
  // One that is silent reads it later.
  logbook->FlushOthers().IgnoreError();
  return absl::OkStatus();
}

}  // namespace

absl::Status Mute(RealmCore& realm, const api::SanctionRequest& request,
                  api::SanctionReply& reply) {
  return InLobby(realm, Access::kChange, reply,
                 [&realm, request](Lobby& lobby, api::SanctionReply& result) -> absl::Status {
                   RK_ASSIGN_OR_RETURN(const Terms terms, TermsOf(lobby, "mute", request, result));
                   RK_ASSIGN_OR_RETURN(const Account* const account,
                                       FindAccount(lobby, request.target()));
                   if (request.lift()) {
                     lobby.moderator().Unmute(*account);
                   } else if (terms.span) {
                     lobby.moderator().Mute(*account, *terms.span, terms.reason);
                   } else {
                     return Invalid("a mute needs a length of time, such as 10m");
                   }
                   result.mutable_sanction()->set_target(account->name());
                   DescribeAccount(realm, lobby, *account, *result.mutable_account());
                   return absl::OkStatus();
                 });
}

absl::Status Ban(RealmCore& realm, const api::SanctionRequest& request, api::SanctionReply& reply) {
  return InLobby(
      realm, Access::kChange, reply,
      [&realm, request](Lobby& lobby, api::SanctionReply& result) -> absl::Status {
        if (Moderator::IsAddress(request.target())) return BanAddress(lobby, request, result);
        RK_ASSIGN_OR_RETURN(const Terms terms, TermsOf(lobby, "ban", request, result));
        RK_ASSIGN_OR_RETURN(const Account* const account, FindAccount(lobby, request.target()));
        request.lift() ? lobby.moderator().Unban(*account) : lobby.moderator().Ban(*account, terms);
        result.mutable_sanction()->set_target(account->name());
        DescribeAccount(realm, lobby, *account, *result.mutable_account());
        return absl::OkStatus();
      });
}

absl::Status Sanctions(RealmCore& realm, const api::Nothing& /*request*/,
                       api::SanctionsReply& reply) {
  return InLobby(realm, Access::kLook, reply, [](Lobby& lobby, api::SanctionsReply& result) {
    for (const api::Sanction& sanction : lobby.moderator().Sanctions())
      *result.add_sanctions() = sanction;
    return absl::OkStatus();
  });
}

absl::Status Ignore(RealmCore& realm, const api::IgnoreRequest& request, api::IgnoreReply& reply) {
  const Access access = request.other().empty() ? Access::kLook : Access::kChange;
  return InLobby(
      realm, access, reply, [request](Lobby& lobby, api::IgnoreReply& result) -> absl::Status {
        Moderator& moderator = lobby.moderator();
        RK_ASSIGN_OR_RETURN(const Account* const listener, FindAccount(lobby, request.name()));
        if (!request.other().empty()) {
          RK_ASSIGN_OR_RETURN(const Account* const other, FindAccount(lobby, request.other()));
          if (other == listener) return Invalid("an account cannot ignore itself");
          RK_RETURN_IF_ERROR(request.lift() ? moderator.Unignore(*listener, *other)
                                            : moderator.Ignore(*listener, *other));
        }
        result.set_name(listener->name());
        for (const std::string& name : moderator.IgnoredBy(*listener)) result.add_ignored(name);
        return absl::OkStatus();
      });
}

absl::Status FileReport(RealmCore& realm, const api::Report& request, api::Report& reply) {
  const auto result = std::make_shared<api::Report>();
  const auto file = [request, result](Lobby& lobby, const Done& done) -> absl::Status {
    RK_ASSIGN_OR_RETURN(const Terms terms, Terms::Read("", request.reason(), *lobby.phrases()));
    if (terms.reason.empty()) return Invalid("a report needs a reason");
    RK_ASSIGN_OR_RETURN(const Account* const accused, FindAccount(lobby, request.accused()));
    lobby.moderator().FileReport(kOperator, *accused, terms.reason, [=](const api::Report& report) {
      *result = report;
      done(absl::OkStatus());
    });
    return absl::OkStatus();
  };
  RK_RETURN_IF_ERROR(AwaitLobby(realm, Access::kLook, [file](Lobby& lobby, const Done& done) {
    if (const absl::Status begun = file(lobby, done); !begun.ok()) done(begun);
  }));
  reply = *result;
  return SaveLogbook(realm);
}

absl::Status CloseReport(RealmCore& realm, const api::Report& request, api::Report& reply) {
  const auto close = [number = request.number()](Lobby& lobby,
                                                 api::Report& result) -> absl::Status {
    RK_ASSIGN_OR_RETURN(result, lobby.moderator().CloseReport(number, kOperator));
    return absl::OkStatus();
  };
  RK_RETURN_IF_ERROR(InLobby(realm, Access::kLook, reply, close));
  return SaveLogbook(realm);
}

absl::Status FlushLogbook(RealmCore& realm, const api::Nothing& /*request*/,
                          api::Nothing& /*reply*/) {
  RK_ASSIGN_OR_RETURN(const auto logbook, LogbookOf(realm));
  RK_RETURN_IF_ERROR(logbook->Flush());
  return logbook->FlushOthers();
}

absl::StatusOr<std::shared_ptr<players::Logbook>> LogbookOf(RealmCore& realm) {
  std::shared_ptr<players::Logbook> logbook;
  RK_RETURN_IF_ERROR(InLobby(realm, Access::kLook, logbook, [](Lobby& lobby, auto& result) {
    result = lobby.moderator().logbook();
    return result != nullptr ? absl::OkStatus() : Refused("this realm keeps no logbook");
  }));
  return logbook;
}

}  // namespace realmkeep::verbs

#include <fmt/format.h>

#include <string>
#include <vector>

#include "base/status.h"
#include "realm/console/table.h"
#include "tools/realmctl/client.h"
#include "tools/realmctl/output.h"
#include "tools/realmctl/verbs.h"
#include "tools/realmctl/views.h"

namespace realmkeep::ctl {
namespace {

api::SanctionRequest SanctionIn(const Arguments& arguments, bool lifts) {
  api::SanctionRequest request;
  request.set_target(arguments.account);
  request.set_lift(lifts);
  request.set_span(arguments.span);
  request.set_reason(arguments.reason);
  return request;
}

Json EndOf(const api::Sanction& sanction) {
  return sanction.until_ms() != 0 ? Json(sanction.until_ms()) : Json(nullptr);
}

// `state` is such as "banned".
absl::Status AnswerSanction(const Arguments& arguments, const api::SanctionReply& reply,
                            std::string_view state) {
  const api::Sanction& sanction = reply.sanction();
  std::string text = fmt::format("{} is {}", sanction.target(), state);
  if (sanction.until_ms() != 0) text += " until " + TimeText(sanction.until_ms());
  if (!reply.sent_away().empty())
    text += fmt::format("; sent away: {}", fmt::join(reply.sent_away(), ", "));
  Json json = reply.has_account() ? AccountJson(reply.account())
                                  : Json::Object({{"address", sanction.target()},
                                                  {"sent_away", ListOf(reply.sent_away())}});
  if (sanction.until_ms() != 0) json.Add("until_ms", sanction.until_ms());
  return Answer(arguments, json, text + '\n');
}

absl::Status SetMuted(const Arguments& arguments, bool muted) {
  RK_ASSIGN_OR_RETURN(const Client client, Client::Connect(arguments.world));
  RK_ASSIGN_OR_RETURN(const api::SanctionReply reply, client.Mute(SanctionIn(arguments, !muted)));
  return AnswerSanction(arguments, reply, muted ? "muted" : "not muted");
}

absl::Status SetBanned(const Arguments& arguments, bool banned) {
  RK_ASSIGN_OR_RETURN(const Client client, Client::Connect(arguments.world));
  RK_ASSIGN_OR_RETURN(const api::SanctionReply reply, client.Ban(SanctionIn(arguments, !banned)));
  return AnswerSanction(arguments, reply, banned ? "banned" : "not banned");
}

absl::Status SetIgnored(const Arguments& arguments, bool ignored) {
  RK_ASSIGN_OR_RETURN(const Client client, Client::Connect(arguments.world));
  api::IgnoreRequest request;
  request.set_name(arguments.account);
  request.set_other(arguments.target);
  request.set_lift(!ignored);
  RK_ASSIGN_OR_RETURN(const api::IgnoreReply reply, client.Ignore(request));
  const std::string names = fmt::to_string(fmt::join(reply.ignored(), ", "));
  return Answer(arguments,
                Json::Object({{"name", reply.name()}, {"ignored", ListOf(reply.ignored())}}),
                fmt::format("{} ignores {}\n", reply.name(), names.empty() ? "nobody" : names));
}

}  // namespace

absl::Status Mute(const Arguments& arguments) { return SetMuted(arguments, true); }
absl::Status Unmute(const Arguments& arguments) { return SetMuted(arguments, false); }
absl::Status Ban(const Arguments& arguments) { return SetBanned(arguments, true); }
absl::Status Unban(const Arguments& arguments) { return SetBanned(arguments, false); }
absl::Status Ignore(const Arguments& arguments) { return SetIgnored(arguments, true); }
absl::Status Unignore(const Arguments& arguments) { return SetIgnored(arguments, false); }

absl::Status ListBans(const Arguments& arguments) {
  RK_ASSIGN_OR_RETURN(const Client client, Client::Connect(arguments.world));
  RK_ASSIGN_OR_RETURN(const api::SanctionsReply list, client.Sanctions());
  Json items = Json::Array();
  Table table("<<<<");
  table.Add({"KIND", "TARGET", "UNTIL", "REASON"});
  for (const api::Sanction& sanction : list.sanctions()) {
    items.Add(Json::Object({{"kind", sanction.kind()},
                            {"target", sanction.target()},
                            {"until_ms", EndOf(sanction)},
                            {"reason", sanction.reason()}}));
    table.Add({sanction.kind(), sanction.target(),
               sanction.until_ms() != 0 ? TimeText(sanction.until_ms()) : "for good",
               sanction.reason()});
  }
  return Answer(arguments, items, table.ToString());
}

absl::Status FileReport(const Arguments& arguments) {
  RK_ASSIGN_OR_RETURN(const Client client, Client::Connect(arguments.world));
  api::Report request;
  request.set_accused(arguments.account);
  request.set_reason(arguments.reason);
  RK_ASSIGN_OR_RETURN(const api::Report report, client.FileReport(request));
  return Answer(arguments, ReportJson(report), fmt::format("report {} is open\n", report.number()));
}

absl::Status CloseReport(const Arguments& arguments) {
  RK_ASSIGN_OR_RETURN(const Client client, Client::Connect(arguments.world));
  api::Report request;
  request.set_number(arguments.report);
  RK_ASSIGN_OR_RETURN(const api::Report report, client.CloseReport(request));
  return Answer(arguments, ReportJson(report),
                fmt::format("report {} is closed\n", report.number()));
}

}  // namespace realmkeep::ctl

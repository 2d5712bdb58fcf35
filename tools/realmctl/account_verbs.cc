#include <iostream>
#include <vector>

#include "base/status.h"
#include "realm/console/table.h"
#include "realm/players/passwords.h"
#include "tools/realmctl/client.h"
#include "tools/realmctl/output.h"
#include "tools/realmctl/verbs.h"
#include "tools/realmctl/views.h"

namespace realmkeep::ctl {
namespace {

absl::StatusOr<api::AccountReply> Edit(const Arguments& arguments, api::AccountRequest request) {
  RK_ASSIGN_OR_RETURN(const Client client, Client::Connect(arguments.world));
  request.set_name(arguments.account);
  return client.EditAccount(request);
}

// `outcome` follows the name in a sentence.
absl::Status EditAndAnswer(const Arguments& arguments, const api::AccountRequest& request,
                           std::string_view outcome) {
  RK_ASSIGN_OR_RETURN(const api::AccountReply account, Edit(arguments, request));
  return Answer(arguments, AccountJson(account), fmt::format("{} {}\n", account.name(), outcome));
}

}  // namespace

absl::Status ListAccounts(const Arguments& arguments) {
  RK_ASSIGN_OR_RETURN(const Client client, Client::Connect(arguments.world));
  RK_ASSIGN_OR_RETURN(const api::AccountsReply list, client.Accounts());
  std::vector<Json> items;
  Table table("<<<<<");
  table.Add({"ACCOUNT", "ROLE", "STATE", "CHARACTER", "DUNGEON"});
  for (const api::AccountReply& account : list.accounts()) {
    items.push_back(AccountJson(account));
    table.Add({account.name(), account.role(),
               account.banned()    ? "banned"
               : account.playing() ? "playing"
                                   : "away",
               account.character(), account.dungeon()});
  }
  return Answer(arguments, Json::Array(items), table.ToString());
}

absl::Status Kick(const Arguments& arguments) {
  api::AccountRequest request;
  request.set_kick(true);
  return EditAndAnswer(arguments, request, "has been sent away");
}

absl::Status Revoke(const Arguments& arguments) {
  api::AccountRequest request;
  request.set_revoke(true);
  return EditAndAnswer(arguments, request, "needs the password to log in");
}

absl::Status DeleteAccount(const Arguments& arguments) {
  api::AccountRequest request;
  request.set_erase(true);
  return EditAndAnswer(arguments, request, "has been deleted");
}

absl::Status SetRole(const Arguments& arguments) {
  api::AccountRequest request;
  request.set_role(arguments.role);
  return EditAndAnswer(arguments, request, "has the role " + arguments.role);
}

absl::Status ResetPassword(const Arguments& arguments) {
  api::AccountRequest request;
  if (arguments.from_input) {
    std::string line;
    std::getline(std::cin, line);
    if (line.ends_with('\r')) line.pop_back();
    request.set_password(line);
    return EditAndAnswer(arguments, request, "has a new password");
  }
  request.set_password(players::RandomPassword());
  RK_ASSIGN_OR_RETURN(const api::AccountReply account, Edit(arguments, request));
  return Answer(arguments,
                Json::Object({{"name", account.name()}, {"password", request.password()}}),
                request.password() + "\n");
}

}  // namespace realmkeep::ctl

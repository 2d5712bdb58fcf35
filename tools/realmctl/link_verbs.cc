#include <fmt/format.h>

#include <string>
#include <vector>

#include "base/status.h"
#include "base/text.h"
#include "realm/admin/endpoint.h"
#include "realm/console/table.h"
#include "realm/link/identity.h"
#include "realm/report/link_json.h"
#include "realm/store/sqlite_store.h"
#include "tools/realmctl/client.h"
#include "tools/realmctl/output.h"
#include "tools/realmctl/saved_state.h"
#include "tools/realmctl/verbs.h"

namespace realmkeep::ctl {
namespace {

// A cluster's database, or a world that has never run, takes it from the file at the next boot.
absl::StatusOr<std::string> KeyWithoutDaemon(const std::filesystem::path& world) {
  RK_ASSIGN_OR_RETURN(const StateHome home, StateHome::Of(world));
  const absl::Status has_state = StateHome::Find(world).status();
  if (!absl::IsNotFound(has_state)) RK_RETURN_IF_ERROR(has_state);
  std::string secret;
  if (has_state.ok()) {
    const absl::StatusOr<SavedRealm> saved = OpenSaved(home);
    RK_RETURN_IF_ERROR(home.About(saved.status()));
    RK_ASSIGN_OR_RETURN(secret, links::SavedSecret(*saved));
  }
  if (secret.empty()) {
    RK_ASSIGN_OR_RETURN(const WorldLock lock, WorldLock::Acquire(world));
    RK_ASSIGN_OR_RETURN(secret, links::ProvideKeyFile(world));
    if (has_state.ok() && home.database() == nullptr) {
      RK_ASSIGN_OR_RETURN(const std::shared_ptr<Store> store, OpenSqliteStore(home.file()));
      RK_RETURN_IF_ERROR(home.About(links::SaveSecret(*store, secret)));
    }
  }
  return links::Hex(links::PublicKeyOf(secret));
}

std::string Summary(const api::LinkReply& link) {
  return Printable(fmt::format("{} is {}{}{}", link.name(), link.state(),
                               link.reason().empty() ? "" : ": ", link.reason())) +
         '\n';
}

absl::Status Change(const Arguments& arguments, api::LinkRequest::Change change) {
  RK_ASSIGN_OR_RETURN(const Client client, Client::Connect(arguments.world));
  api::LinkRequest request;
  request.set_name(arguments.link);
  request.set_change(change);
  RK_ASSIGN_OR_RETURN(const api::LinkReply link, client.ChangeLink(request));
  return Answer(arguments, ToJson(link), Summary(link));
}

}  // namespace

absl::Status Identity(const Arguments& arguments) {
  std::string key;
  if (const absl::StatusOr<Client> client = Client::Connect(arguments.world); client.ok()) {
    RK_ASSIGN_OR_RETURN(const api::IdentityReply reply, client->Identity());
    key = reply.key();
  } else {
    RK_ASSIGN_OR_RETURN(key, KeyWithoutDaemon(arguments.world));
  }
  return Answer(arguments, Json::Object({{"key", key}}), key + '\n');
}

absl::Status ListLinks(const Arguments& arguments) {
  RK_ASSIGN_OR_RETURN(const Client client, Client::Connect(arguments.world));
  RK_ASSIGN_OR_RETURN(const api::LinksReply reply, client.Links());
  std::vector<Json> items;
  Table table("<<>>>>>");
  table.Add({"LINK", "STATE", "ESCROW", "SENT", "RECEIVED", "VISITORS", "ABROAD"});
  std::string notes;
  for (const api::LinkReply& link : reply.links()) {
    items.push_back(ToJson(link));
    table.Add({link.name(), link.state(), std::to_string(link.escrow()),
               std::to_string(link.sent()), std::to_string(link.received()),
               std::to_string(link.visitors()), std::to_string(link.abroad())});
    if (!link.reason().empty()) notes += Summary(link);
    if (!link.last_trouble().empty() && link.last_trouble() != link.reason())
      notes +=
          Printable(fmt::format("{}, last trouble: {}", link.name(), link.last_trouble())) + '\n';
  }
  return Answer(arguments, Json::Array(items),
                items.empty() ? "realm.toml has no [links]\n"
                              : table.ToString() + (notes.empty() ? "" : "\n") + notes);
}

absl::Status ReplayLink(const Arguments& arguments) {
  return Change(arguments, api::LinkRequest::REPLAY);
}
absl::Status CloseLink(const Arguments& arguments) {
  return Change(arguments, api::LinkRequest::CLOSE);
}
absl::Status OpenLink(const Arguments& arguments) {
  return Change(arguments, api::LinkRequest::OPEN);
}

absl::Status WriteOffLink(const Arguments& arguments) {
  if (arguments.force) return Change(arguments, api::LinkRequest::WRITE_OFF);
  RK_ASSIGN_OR_RETURN(const Client client, Client::Connect(arguments.world));
  RK_ASSIGN_OR_RETURN(const api::LinksReply reply, client.Links());
  const api::LinkReply* meant = nullptr;
  for (const api::LinkReply& link : reply.links()) {
    if (link.name() == arguments.link && (meant == nullptr || link.state() == "unlisted"))
      meant = &link;
  }
  if (meant == nullptr) return NotFound("there is no link \"{}\"", Printable(arguments.link));
  return Refused(
      "writing {0} off may double things, and open-link undoes none of this:\n"
      "  {1} in escrow will be back in play here, and may be in {0} too\n"
      "  {2} in {0} can never come home, and a player whose character is there begins anew\n"
      "  {3} from {0} will stay here\n"
      "If {0} may yet return, wait, or use close-link. Otherwise add --force.",
      meant->name(), Counted(meant->escrow(), "traveller"), Counted(meant->abroad(), "object"),
      Counted(meant->visitors(), "object"));
}

absl::Status SendHome(const Arguments& arguments) {
  RK_ASSIGN_OR_RETURN(const Client client, Client::Connect(arguments.world));
  api::SendHomeRequest request;
  request.set_account(arguments.account);
  RK_RETURN_IF_ERROR(client.SendHome(request));
  return Answer(arguments, Json::Object({{"name", arguments.account}}),
                Printable(arguments.account) + " goes home as soon as the link allows\n");
}

}  // namespace realmkeep::ctl

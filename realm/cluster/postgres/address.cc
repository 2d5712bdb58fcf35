#include "realm/cluster/postgres/address.h"

#include <absl/strings/ascii.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_split.h>
#include <libpq-fe.h>

#include <algorithm>
#include <cstdlib>
#include <memory>

#include "base/status.h"

namespace realmkeep::postgres {
namespace {

absl::Status Malformed(std::string_view why) {
  return Invalid(
      "the database's address {}; it should be like postgresql://USER:PASSWORD@HOST:PORT/DATABASE",
      why);
}

// libpq takes what follows a password's @ or / for a host or a database, which errors name.
bool HasStraySign(std::string_view address) {
  if (!address.starts_with("postgresql://") && !address.starts_with("postgres://")) return false;
  address.remove_prefix(address.find("//") + 2);
  const size_t at = address.rfind('@');
  return at != std::string_view::npos && address.find_first_of("@/?") < at;
}

// Whether a slip has put a password, or a whole address, into some other option.
bool MayHidePassword(const std::string& keyword, const std::string& value) {
  if (keyword.ends_with("password")) return false;
  const size_t at = value.find('@', 1);
  return absl::AsciiStrToLower(value).find("password=") != std::string::npos ||
         value.find("://") != std::string::npos ||
         (at != std::string::npos && (keyword.starts_with("host") || value.find(':') < at));
}

absl::StatusOr<Server> OptionsOf(std::string_view address) {
  if (address.empty()) return Malformed("is empty");
  if (HasStraySign(address))
    return Malformed("has an @, / or ? in a name or password, which must be %40, %2F or %3F");
  // libpq's own complaint quotes the address.
  const std::unique_ptr<PQconninfoOption, decltype(&PQconninfoFree)> parsed(
      PQconninfoParse(std::string(address).c_str(), nullptr), PQconninfoFree);
  if (parsed == nullptr)
    return Malformed("is malformed, has a % that must be %25, or has an option that libpq lacks");
  Server options;
  for (const PQconninfoOption* option = parsed.get(); option->keyword != nullptr; ++option) {
    if (option->val == nullptr) continue;
    if (MayHidePassword(option->keyword, option->val))
      return Malformed(fmt::format("has a malformed `{}`", option->keyword));
    options[option->keyword] = option->val;
  }
  return options;
}

std::string OptionOf(const Server& server, const std::string& keyword) {
  const auto found = server.find(keyword);
  return found != server.end() ? found->second : "";
}

bool IsPort(const std::string& text) {
  constexpr int kHighestPort = 65535;
  int port = 0;
  return text.empty() || (absl::SimpleAtoi(text, &port) && port > 0 && port <= kHighestPort);
}

}  // namespace

std::string ChooseAddress(std::string_view configured) {
  if (!configured.empty()) return std::string(configured);
  const char* const variable = std::getenv("REALM_POSTGRES");
  return variable != nullptr ? variable : "";
}

std::string WithoutPassword(std::string_view address) {
  const absl::StatusOr<std::vector<Server>> servers = ServersOf(address);
  if (!servers.ok()) return "a malformed address";
  std::string text = "postgresql://" + OptionOf(servers->front(), "user");
  if (!text.ends_with('/')) text += '@';
  for (const Server& server : *servers) {
    if (&server != &servers->front()) text += ',';
    const std::string host = OptionOf(server, server.contains("host") ? "host" : "hostaddr");
    text += host.find(':') != std::string::npos ? "[" + host + "]" : host;
    if (const std::string port = OptionOf(server, "port"); !port.empty()) text += ":" + port;
  }
  return text + "/" + OptionOf(servers->front(), "dbname");
}

// Left to itself, libpq would wait for ever on the first, if that is silent.
absl::StatusOr<std::vector<Server>> ServersOf(std::string_view address) {
  RK_ASSIGN_OR_RETURN(const Server options, OptionsOf(address));
  std::map<std::string, std::vector<std::string>> lists;
  size_t count = 1;
  for (const char* keyword : {"host", "hostaddr", "port"}) {
    const std::string list = OptionOf(options, keyword);
    if (list.empty()) continue;
    const std::vector<std::string> items = absl::StrSplit(list, ',');
    count = std::max(count, items.size());
    lists[keyword] = items;
  }
  std::vector<Server> servers(count, options);
  for (const auto& [keyword, list] : lists) {
    if (keyword == "port" && !std::ranges::all_of(list, IsPort))
      return Malformed("has a port that is no number from 1 to 65535");
    if (keyword == "port" && list.size() == 1) continue;
    if (list.size() != count) return Malformed("has unlike numbers of hosts and ports");
    for (size_t i = 0; i < count; ++i) servers[i][keyword] = list[i];
  }
  return servers;
}

}  // namespace realmkeep::postgres

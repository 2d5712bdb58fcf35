#include <string>
#include <utility>
#include <vector>

#include "base/limits.h"
#include "base/status.h"
#include "base/text.h"
#include "realm/admin/endpoint.h"
#include "realm/console/table.h"
#include "tools/realmctl/client.h"
#include "tools/realmctl/output.h"
#include "tools/realmctl/progress.h"
#include "tools/realmctl/verbs.h"
#include "tools/realmctl/views.h"

namespace realmkeep::ctl {
namespace {

const char* StateOf(const api::DungeonReply& dungeon) {
  return dungeon.running() ? "running" : "stopped";
}

Json ToJson(const api::DungeonReply& dungeon, bool has_nodes) {
  Json entry = Json::Object(
      {{"name", dungeon.name()}, {"state", StateOf(dungeon)}, {"objects", dungeon.objects()}});
  if (dungeon.is_private()) entry.Add("private", true);
  if (has_nodes) entry.Add("node", TextOrNull(dungeon.node()));
  return entry;
}

absl::Status AnswerWith(const Arguments& arguments, const api::DungeonReply& dungeon) {
  const bool has_node = !dungeon.node().empty();
  return Answer(arguments, ToJson(dungeon, has_node),
                fmt::format("{} is {}{}, with {}\n", Printable(dungeon.name()), StateOf(dungeon),
                            has_node ? " on " + Printable(dungeon.node()) : "",
                            Counted(dungeon.objects(), "object")));
}

template <class Request>
Request AboutDungeon(const Arguments& arguments) {
  Request request;
  request.set_name(*arguments.dungeon);
  return request;
}

Json ToJson(const api::StatusReply& status) {
  const std::vector<Json> problems(status.problems().begin(), status.problems().end());
  const auto address = [](const std::string& text) { return text.empty() ? Json(nullptr) : text; };
  const Json listen = Json::Object({{"http", address(status.http())},
                                    {"telnet", address(status.telnet())},
                                    {"udp", address(status.udp())},
                                    {"telnet_tls", address(status.telnet_tls())},
                                    {"metrics", address(status.metrics())}});
  const api::StatusReply::Bridge& counts = status.bridge();
  const Json bridge = Json::Object({{"address", address(counts.address())},
                                    {"connected", counts.connected()},
                                    {"emitted", counts.emitted()},
                                    {"sent", counts.sent()},
                                    {"dropped", counts.dropped()},
                                    {"depth", counts.depth()},
                                    {"received", counts.received()},
                                    {"connects", counts.connects()},
                                    {"write_errors", counts.write_errors()}});
  Json whole = Json::Object({{"name", status.name()},
                             {"healthy", problems.empty()},
                             {"problems", Json::Array(problems)},
                             {"version", status.version()},
                             {"pid", status.pid()},
                             {"threading", status.threading()},
                             {"uptime_ms", status.uptime_ms()},
                             {"running", status.running()},
                             {"stopped", status.stopped()},
                             {"objects", status.objects()},
                             {"in_transit", status.in_transit()},
                             {"transfers", status.transfers()},
                             {"journal_queue_bytes", status.journal_queue_bytes()},
                             {"compactions", status.compactions()},
                             {"listen", listen},
                             {"bridge", bridge}});
  if (!status.node().empty()) {
    whole.Add("node", status.node());
    whole.Add("draining", status.is_draining());
  }
  return whole;
}

std::string Uptime(uint64_t seconds) {
  constexpr uint64_t kDay = 86'400;
  const std::string days = seconds >= kDay ? Counted(seconds / kDay, "day") + " " : "";
  return fmt::format("{}{}:{:02}:{:02}", days, seconds / 3600 % 24, seconds / 60 % 60,
                     seconds % 60);
}

Table ToTable(const api::StatusReply& status) {
  Table table("<<");
  table.Add({"realm", status.name()});
  const bool is_node = !status.node().empty();
  if (is_node) table.Add({"node", status.node() + (status.is_draining() ? ", draining" : "")});
  table.Add({"health", status.problems().empty() ? "healthy" : "UNHEALTHY"});
  for (const std::string& problem : status.problems()) table.Add({"", problem});
  table.Add(
      {"daemon", fmt::format("version {}, pid {}, {} threads, up {}", status.version(),
                             status.pid(), status.threading(), Uptime(status.uptime_ms() / 1000))});
  table.Add(
      {"dungeons", fmt::format("{} running, {} stopped", status.running(), status.stopped())});
  for (const auto& [kind, address] : {std::pair("http", status.http()),
                                      {"telnet", status.telnet()},
                                      {"udp", status.udp()},
                                      {"telnet_tls", status.telnet_tls()},
                                      {"metrics", status.metrics()}}) {
    if (!address.empty()) table.Add({kind, address});
  }
  table.Add({"objects", std::to_string(status.objects())});
  table.Add({"transfers",
             fmt::format("{} since boot, {} in transit", status.transfers(), status.in_transit())});
  table.Add({"journal", fmt::format("{} queued, {}", Counted(status.journal_queue_bytes(), "byte"),
                                    Counted(status.compactions(), "compaction"))});
  if (const api::StatusReply::Bridge& bridge = status.bridge(); !bridge.address().empty()) {
    table.Add(
        {"bridge", fmt::format("{} {}; {} sent, {} dropped, {} queued",
                               bridge.connected() ? "connected to" : "NOT connected to",
                               bridge.address(), bridge.sent(), bridge.dropped(), bridge.depth())});
    if (is_node && !bridge.connected())
      table.Add({"", "only the oldest node that is not draining connects, for all of them"});
  }
  return table;
}

}  // namespace

absl::Status ShowStatus(const Arguments& arguments) {
  RK_ASSIGN_OR_RETURN(const Client client, Client::Connect(arguments.world));
  RK_ASSIGN_OR_RETURN(const api::StatusReply status, client.Status());
  return Answer(arguments, ToJson(status), ToTable(status).ToString());
}

absl::Status List(const Arguments& arguments) {
  RK_ASSIGN_OR_RETURN(const Client client, Client::Connect(arguments.world));
  RK_ASSIGN_OR_RETURN(const api::ListReply list, client.List());
  RK_ASSIGN_OR_RETURN(const bool has_nodes, client.HasNodes());
  std::vector<Json> items;
  Table table(has_nodes ? "<<><<" : "<<><");
  const auto add = [&](std::vector<std::string> row, const std::string& node) {
    if (has_nodes) row.insert(row.end() - 1, node);
    table.Add(std::move(row));
  };
  add({"DUNGEON", "STATE", "OBJECTS", ""}, "NODE");
  for (const api::DungeonReply& dungeon : list.dungeons()) {
    if (!dungeon.service().empty()) continue;
    items.push_back(ToJson(dungeon, has_nodes));
    add({dungeon.name(), StateOf(dungeon), std::to_string(dungeon.objects()),
         dungeon.is_private() ? "private" : ""},
        dungeon.node().empty() ? "-" : dungeon.node());
  }
  return Answer(arguments, Json::Array(items), table.ToString());
}

absl::Status ListServices(const Arguments& arguments) {
  RK_ASSIGN_OR_RETURN(const Client client, Client::Connect(arguments.world));
  RK_ASSIGN_OR_RETURN(const api::ListReply list, client.List());
  RK_ASSIGN_OR_RETURN(const bool has_nodes, client.HasNodes());
  std::vector<Json> items;
  Table table(has_nodes ? "<<<<><" : "<<<<>");
  const auto add = [&](std::vector<std::string> row, const std::string& node) {
    if (has_nodes) row.push_back(node);
    table.Add(std::move(row));
  };
  add({"SERVICE", "ID", "DUNGEON", "STATE", "OBJECTS"}, "NODE");
  for (const api::DungeonReply& dungeon : list.dungeons()) {
    if (dungeon.service().empty()) continue;
    const std::string name = dungeon.name().substr(1);
    items.push_back(Json::Object({{"name", name},
                                  {"id", dungeon.service()},
                                  {"dungeon", dungeon.name()},
                                  {"state", StateOf(dungeon)},
                                  {"objects", dungeon.objects()}}));
    if (has_nodes) items.back().Add("node", TextOrNull(dungeon.node()));
    add({name, dungeon.service(), dungeon.name(), StateOf(dungeon),
         std::to_string(dungeon.objects())},
        dungeon.node().empty() ? "-" : dungeon.node());
  }
  return Answer(arguments, Json::Array(items), table.ToString());
}

absl::Status Start(const Arguments& arguments) {
  RK_ASSIGN_OR_RETURN(const Client client, Client::Connect(arguments.world));
  RK_ASSIGN_OR_RETURN(const auto dungeon,
                      client.Start(AboutDungeon<api::DungeonRequest>(arguments)));
  return AnswerWith(arguments, dungeon);
}

absl::Status Stop(const Arguments& arguments) {
  RK_ASSIGN_OR_RETURN(const Client client, Client::Connect(arguments.world));
  RK_ASSIGN_OR_RETURN(const auto dungeon,
                      client.Stop(AboutDungeon<api::DungeonRequest>(arguments)));
  return AnswerWith(arguments, dungeon);
}

absl::Status Create(const Arguments& arguments) {
  RK_ASSIGN_OR_RETURN(const Client client, Client::Connect(arguments.world));
  auto request = AboutDungeon<api::CreateRequest>(arguments);
  request.set_from(arguments.from);
  RK_ASSIGN_OR_RETURN(const auto dungeon, client.Create(request));
  return AnswerWith(arguments, dungeon);
}

absl::Status Migrate(const Arguments& arguments) {
  RK_ASSIGN_OR_RETURN(const Client client, Client::Connect(arguments.world));
  auto request = AboutDungeon<api::MigrateRequest>(arguments);
  request.set_node(arguments.node);
  RK_ASSIGN_OR_RETURN(const auto dungeon, client.Migrate(request));
  return AnswerWith(arguments, dungeon);
}

absl::Status Delete(const Arguments& arguments) {
  RK_ASSIGN_OR_RETURN(const Client client, Client::Connect(arguments.world));
  auto request = AboutDungeon<api::DeleteRequest>(arguments);
  request.set_force(arguments.force);
  RK_RETURN_IF_ERROR(client.Delete(request));
  return Answer(arguments, Json::Object({{"name", request.name()}, {"state", "deleted"}}),
                Printable(request.name()) + " is deleted\n");
}

absl::Status Save(const Arguments& arguments) {
  RK_ASSIGN_OR_RETURN(const Client client, Client::Connect(arguments.world));
  RK_RETURN_IF_ERROR(client.Save());
  return Answer(arguments, Json::Object({{"saved", true}}), "saved\n");
}

absl::Status Shutdown(const Arguments& arguments) {
  {
    // The daemon waits for its connections to close.
    RK_ASSIGN_OR_RETURN(const Client client, Client::Connect(arguments.world));
    RK_RETURN_IF_ERROR(client.Shutdown());
  }
  constexpr std::chrono::seconds kPatience{limits::kAdminPatienceSeconds};
  const bool held = WithProgress("waiting for the daemon to exit", [&](Progress& /*progress*/) {
    return WorldLock::IsHeld(arguments.world, kPatience);
  });
  if (held) {
    return Unavailable("all is saved, but a daemon still holds the world after {} s",
                       kPatience.count());
  }
  return Answer(arguments, Json::Object({{"saved", true}}), "saved and shut down\n");
}

}  // namespace realmkeep::ctl

#include <string>
#include <vector>

#include "base/status.h"
#include "base/text.h"
#include "realm/console/table.h"
#include "tools/realmctl/client.h"
#include "tools/realmctl/output.h"
#include "tools/realmctl/verbs.h"

namespace realmkeep::ctl {

absl::Status ListNodes(const Arguments& arguments) {
  RK_ASSIGN_OR_RETURN(const Client client, Client::Connect(arguments.world));
  RK_ASSIGN_OR_RETURN(const api::NodesReply reply, client.Nodes());
  std::vector<Json> items;
  Table table("<<>>><<<");
  table.Add({"NODE", "STATE", "DUNGEONS", "PLAYERS", "LOAD", "ADDRESS", "VERSION", ""});
  for (const api::NodesReply::Node& node : reply.nodes()) {
    items.push_back(Json::Object({{"name", node.name()},
                                  {"state", node.state()},
                                  {"dungeons", node.dungeons()},
                                  {"players", node.players()},
                                  {"load", node.load()},
                                  {"cores", node.cores()},
                                  {"registrar", node.has_registrar()},
                                  {"address", node.address()},
                                  {"version", node.version()},
                                  {"boot", node.boot()}}));
    table.Add({node.name(), node.state(), std::to_string(node.dungeons()),
               std::to_string(node.players()), fmt::format("{:.2f}/{}", node.load(), node.cores()),
               node.address(), node.version(), node.has_registrar() ? "registrar" : ""});
  }
  return Answer(arguments, Json::Array(items), table.ToString());
}

absl::Status Drain(const Arguments& arguments) {
  RK_ASSIGN_OR_RETURN(const Client client, Client::Connect(arguments.world));
  api::NodeRequest request;
  request.set_node(arguments.node);
  RK_RETURN_IF_ERROR(client.Drain(request));
  return Answer(arguments, Json::Object({{"name", arguments.node}, {"state", "draining"}}),
                Printable(arguments.node) + " is drained: it runs no dungeon, and is given none\n");
}

}  // namespace realmkeep::ctl

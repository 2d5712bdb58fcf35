#include <initializer_list>
#include <utility>

#include "base/status.h"
#include "base/text.h"
#include "tools/realmctl/client.h"
#include "tools/realmctl/output.h"
#include "tools/realmctl/verbs.h"

namespace realmkeep::ctl {
namespace {

std::string Describe(const api::RebuildRequest& request, const api::RebuildReply& reply) {
  std::string text =
      fmt::format("{} {}: {} added, {} removed, {} edited, {} moved, {} unchanged\n",
                  Printable(request.name()), request.dry_run() ? "would be rebuilt" : "is rebuilt",
                  reply.added(), reply.removed(), reply.edited(), reply.moved(), reply.unchanged());
  for (const auto& [count, what] : std::initializer_list<std::pair<uint64_t, const char*>>{
           {reply.gone(), "kept from a change by being destroyed, or elsewhere"},
           {reply.taken(), "kept from a change by being carried, or moved by somebody"},
           {reply.skipped(), "not made, as an authored id is in use"},
           {reply.spilled(), "put on the ground, from inside what is removed"},
           {reply.displaced(), "put on a free cell, from a new wall or outside the bounds"}}) {
    if (count > 0) text += fmt::format("  {} {}\n", Counted(count, "object"), what);
  }
  if (reply.bounds_changed()) text += "  the bounds change\n";
  return text;
}

}  // namespace

absl::Status Reload(const Arguments& arguments) {
  RK_ASSIGN_OR_RETURN(const Client client, Client::Connect(arguments.world));
  RK_ASSIGN_OR_RETURN(const api::ReloadReply reply, client.Reload());
  if (!reply.mistakes().empty()) return Invalid("{}", reply.mistakes());
  for (const std::string& warning : reply.warnings()) NoteLines(warning);
  return Answer(
      arguments,
      Json::Object({{"dungeons", reply.dungeons()},
                    {"prototypes", reply.prototypes()},
                    {"revision", reply.revision()},
                    {"warnings", reply.warnings_size()}}),
      fmt::format("reloaded the scripts and {} in {}\n", Counted(reply.prototypes(), "prototype"),
                  Counted(reply.dungeons(), "running dungeon")));
}

absl::Status Rebuild(const Arguments& arguments) {
  RK_ASSIGN_OR_RETURN(const Client client, Client::Connect(arguments.world));
  api::RebuildRequest request;
  request.set_name(*arguments.dungeon);
  request.set_dry_run(arguments.dry_run);
  request.set_adopt(arguments.adopt);
  RK_ASSIGN_OR_RETURN(const api::RebuildReply reply, client.Rebuild(request));
  if (!reply.mistakes().empty()) return Invalid("{}", reply.mistakes());
  return Answer(arguments,
                Json::Object({{"name", request.name()},
                              {"dry_run", request.dry_run()},
                              {"added", reply.added()},
                              {"removed", reply.removed()},
                              {"edited", reply.edited()},
                              {"moved", reply.moved()},
                              {"unchanged", reply.unchanged()},
                              {"gone", reply.gone()},
                              {"taken", reply.taken()},
                              {"skipped", reply.skipped()},
                              {"spilled", reply.spilled()},
                              {"displaced", reply.displaced()},
                              {"bounds_changed", reply.bounds_changed()}}),
                Describe(request, reply));
}

}  // namespace realmkeep::ctl

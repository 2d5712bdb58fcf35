#include "base/status.h"
#include "tools/realmctl/client.h"
#include "tools/realmctl/output.h"
#include "tools/realmctl/verbs.h"

namespace realmkeep::ctl {

absl::Status Resume(const Arguments& arguments) {
  RK_ASSIGN_OR_RETURN(const Client client, Client::Connect(arguments.world));
  api::DungeonRequest request;
  request.set_name(arguments.dungeon.value_or(""));
  RK_ASSIGN_OR_RETURN(const api::ResumeReply reply, client.Resume(request));
  return Answer(arguments, Json::Object({{"timers", reply.timers()}}),
                fmt::format("timers resumed: {}\n", reply.timers()));
}

}  // namespace realmkeep::ctl

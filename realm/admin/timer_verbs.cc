#include <string>
#include <vector>

#include "realm/admin/calls.h"
#include "realm/admin/verbs.h"

namespace realmkeep::verbs {
namespace {

std::vector<std::string> RunningWithStalledTimers(const RealmCore& realm) {
  std::vector<std::string> names;
  for (const Roster::Entry& entry : realm.state.roster.All()) {
    if (entry.port != nullptr && entry.gauges->stalled_timers > 0) names.push_back(entry.name);
  }
  return names;
}

}  // namespace

absl::Status Resume(RealmCore& realm, const api::DungeonRequest& request, api::ResumeReply& reply) {
  Canvass(realm);
  proto::AdminVerb verb;
  verb.mutable_resume();
  const std::vector<std::string> names =
      request.name().empty() ? RunningWithStalledTimers(realm) : std::vector{request.name()};
  // One dungeon that does not answer must not keep the rest stalled.
  absl::Status status;
  for (const std::string& name : names) {
    const Reply::Result outcome = AskDungeon(realm, name, Access::kChange, verb);
    if (outcome.ok()) reply.set_timers(reply.timers() + outcome->resumed().timers());
    status.Update(outcome.status());
  }
  return status;
}

}  // namespace realmkeep::verbs

#include "realm/admin/debug_verbs.h"

#include <algorithm>
#include <future>
#include <map>

#include "realm/admin/calls.h"

namespace realmkeep::verbs {
namespace {

using Deadline = std::chrono::steady_clock::time_point;
using Costs = google::protobuf::RepeatedPtrField<api::ProfileReply::Cost>;

absl::StatusOr<Roster::Entry> FindRunning(const RealmCore& realm, std::string_view name) {
  RK_ASSIGN_OR_RETURN(Roster::Entry dungeon, realm.state.roster.Find(name));
  if (dungeon.port == nullptr) return Refused("{} is stopped; start it first", dungeon.name);
  return dungeon;
}

// Of a probe that lasts so long.
absl::StatusOr<Deadline> DeadlineAfter(uint64_t ms) {
  if (ms > 1000 * limits::kMaxProbeSeconds)
    return Invalid("that is past the limit of {} seconds", limits::kMaxProbeSeconds);
  return std::chrono::steady_clock::now() + Milliseconds(ms) +
         std::chrono::seconds(limits::kAdminPatienceSeconds);
}

// An Input that is answered much later.
class Probe {
 public:
  Probe(RealmCore& realm, const Roster::Entry& dungeon, const SharedInput& input)
      : name_(dungeon.name) {
    const auto promise = std::make_shared<std::promise<Reply::Result>>();
    result_ = promise->get_future();
    const auto fulfil = [promise](Reply::Result result) { promise->set_value(std::move(result)); };
    if (absl::Status posted = realm.state.Post(dungeon.id, input, {.on_applied = fulfil});
        !posted.ok())
      fulfil(Within(name_, posted));
  }

  Reply::Result Await(Deadline deadline) try {
    if (result_.wait_until(deadline) == std::future_status::ready) return result_.get();
    return Unavailable("{} has not answered; `status` may say why", name_);
  } catch (const std::future_error&) {
    return Unavailable("{} has stopped", name_);
  }

 private:
  std::string name_;
  std::future<Reply::Result> result_;
};

void AddUp(Costs& costs) {
  std::map<std::string, api::ProfileReply::Cost> sums;
  for (const api::ProfileReply::Cost& cost : costs) {
    api::ProfileReply::Cost& sum = sums[cost.name()];
    sum.set_name(cost.name());
    sum.set_runs(sum.runs() + cost.runs());
    sum.set_ns(sum.ns() + cost.ns());
  }
  costs.Clear();
  for (auto& [name, sum] : sums) costs.Add(std::move(sum));
  std::ranges::sort(costs, std::greater(), &api::ProfileReply::Cost::ns);
}

}  // namespace

absl::Status Errors(RealmCore& realm, const api::Nothing& /*request*/, api::ErrorsReply& reply) {
  Canvass(realm);
  reply = realm.ScriptFailures();
  return absl::OkStatus();
}

absl::Status Eval(RealmCore& realm, const api::EvalRequest& request, api::EvalReply& reply) {
  if (request.code().size() > limits::kMaxEvalBytes)
    return Invalid("the chunk is past the limit of {} bytes", limits::kMaxEvalBytes);
  RK_RETURN_IF_ERROR(FindRunning(realm, request.dungeon()).status());
  proto::AdminVerb verb;
  *verb.mutable_eval() = request;
  const Access access = request.commit() ? Access::kChange : Access::kLook;
  RK_ASSIGN_OR_RETURN(proto::InputResult result,
                      AskDungeon(realm, request.dungeon(), access, std::move(verb)));
  reply.Swap(result.mutable_evaluated());
  return absl::OkStatus();
}

absl::Status Profile(RealmCore& realm, const api::ProfileRequest& request,
                     api::ProfileReply& reply) {
  RK_ASSIGN_OR_RETURN(const Deadline deadline, DeadlineAfter(request.ms()));
  proto::Input input;
  *input.mutable_profile() = request;
  const SharedInput shared = Share(std::move(input));
  std::vector<Probe> probes;
  if (request.dungeon().empty()) {
    for (const Roster::Entry& dungeon : realm.state.roster.All()) {
      if (dungeon.port != nullptr) probes.emplace_back(realm, dungeon, shared);
    }
  } else {
    RK_ASSIGN_OR_RETURN(const Roster::Entry dungeon, FindRunning(realm, request.dungeon()));
    probes.emplace_back(realm, dungeon, shared);
  }
  // A dungeon may end meanwhile, which is no reason to give up the rest.
  absl::Status trouble;
  for (Probe& probe : probes) {
    const Reply::Result result = probe.Await(deadline);
    trouble.Update(result.status());
    if (!result.ok()) continue;
    reply.MergeFrom(result->profile());
    reply.set_dungeons(reply.dungeons() + 1);
  }
  AddUp(*reply.mutable_handlers());
  AddUp(*reply.mutable_lines());
  return reply.dungeons() > 0 ? absl::OkStatus() : trouble;
}

absl::Status Record(RealmCore& realm, const api::RecordRequest& request, api::RecordReply& reply) {
  RK_ASSIGN_OR_RETURN(const Deadline deadline, DeadlineAfter(request.ms()));
  RK_ASSIGN_OR_RETURN(const Roster::Entry dungeon, FindRunning(realm, request.dungeon()));
  proto::Input input;
  *input.mutable_record() = request;
  RK_ASSIGN_OR_RETURN(proto::InputResult result,
                      Probe(realm, dungeon, Share(std::move(input))).Await(deadline));
  reply.Swap(result.mutable_recorded());
  return absl::OkStatus();
}

}  // namespace realmkeep::verbs

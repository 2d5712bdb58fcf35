#include "realm/control/closer.h"

#include <utility>
#include <vector>

#include "realm/control/cluster.h"

namespace realmkeep {
namespace {

constexpr Milliseconds kCloserPause{25};

}  // namespace

void Closer::Close(std::shared_ptr<Port> port, proto::Input::Stop how, OnEnded on_ended) {
  const DungeonId id = port->id();
  AskToStop(
      jobs_[id] = std::make_shared<Job>(Job{std::move(port), std::move(how), std::move(on_ended)}),
      std::nullopt);
}

void Closer::AskToStop(const Shared& job, std::optional<uint64_t> traffic) {
  if (job->is_over) return;
  proto::Input input;
  *input.mutable_stop() = job->how;
  if (traffic) input.mutable_stop()->set_traffic(*traffic);
  const auto on_answer = [this, job](const Reply::Result& result) { OnAnswer(job, result); };
  job->port->PostReserved(
      MakeTask(Share(std::move(input)), {.on_applied = agenda_.Here(on_answer)}));
}

void Closer::OnAnswer(const Shared& job, const Reply::Result& result) {
  if (job->is_over) return;
  if (!result.ok())
    return agenda_.After(kCloserPause, [this, job] { AskToStop(job, std::nullopt); });
  // Conclude is next. But the last commit may yet be lost with its node, so one more question waits
  // for whoever runs the dungeon then.
  if (result->stopped().has_ended()) return AskToStop(job, std::nullopt);

  job->quiet = *result;
  job->unvouched = {kRegistrar};
  for (const Roster::Entry& dungeon : parts_.realm.roster.All()) job->unvouched.insert(dungeon.id);
  job->unvouched.erase(job->port->id());
  AskForVouches(job);
}

void Closer::AskForVouches(const Shared& job) {
  const auto on_vouched = [this, job](const std::vector<DungeonId>& vouched) {
    if (job->is_over) return;
    for (const DungeonId id : vouched) job->unvouched.erase(id);
    std::erase_if(job->unvouched,
                  [&](DungeonId id) { return parts_.realm.directory->PortOf(id) == nullptr; });
    if (job->unvouched.empty()) return AskToStop(job, job->quiet->stopped().traffic());
    agenda_.After(kCloserPause, [this, job] { AskForVouches(job); });
  };
  parts_.realm.cluster->AskToVouch(job->port->id(), agenda_.Here(on_vouched));
}

bool Closer::Conclude(DungeonId id, const Owner& nobody) {
  const auto found = jobs_.find(id);
  if (found == jobs_.end()) return false;
  const Shared job = found->second;
  if (!job->quiet || (job->quiet->stopped().traffic() >> kEpochShift) + 1 != nobody.epoch)
    return false;
  job->is_over = true;
  jobs_.erase(found);
  job->on_ended(*job->quiet);
  return true;
}

}  // namespace realmkeep

#include "tools/realm-load/cluster/trials.h"

#include "base/net/wire.h"
#include "base/status.h"
#include "tools/realm-load/cluster/await.h"
#include "tools/realm-load/cluster/patroni.h"

namespace realmkeep::load {
namespace {

struct NamedTrial {
  const char* name;
  absl::Status (*run)(const ClusterOptions&, Report&);
  // Why it cannot run on this machine.
  absl::Status (*check)() = nullptr;
};

constexpr NamedTrial kTrials[] = {
    {"faults", TryFaults},     {"database", TryDatabase, Patroni::CheckInstalled},
    {"migrate", TryMigrate},   {"rolling", TryRolling},
    {"transfer", TryTransfer}, {"wander", TryWander, CheckTwoCores}};

}  // namespace

absl::Status RunClusterTrials(std::string_view name, const ClusterOptions& options,
                              Report& report) {
  HeedInterrupts();
  net::RaiseFileLimit();
  if (name == "world") return TryWorld(options, report);
  for (const NamedTrial& trial : kTrials) {
    if (!name.empty() && name != trial.name) continue;
    const absl::Status can_run = trial.check != nullptr ? trial.check() : absl::OkStatus();
    if (!name.empty()) return can_run.ok() ? trial.run(options, report) : can_run;
    Report part;
    if (can_run.ok()) {
      RK_RETURN_IF_ERROR(Within(trial.name, trial.run(options, part)));
    } else {
      part.Add("skipped", MessageOf(can_run));
    }
    report.Add(trial.name, part);
  }
  return absl::OkStatus();
}

}  // namespace realmkeep::load

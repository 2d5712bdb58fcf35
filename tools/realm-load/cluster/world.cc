#include <csignal>
#include <functional>
#include <utility>

#include "base/status.h"
#include "tools/realm-load/cluster/fleet.h"
#include "tools/realm-load/cluster/trials.h"
#include "tools/realm-load/copy.h"

namespace realmkeep::load {
namespace {

using Placement = std::map<int, std::vector<std::string>>;

constexpr Patience kWithLargeWorld{.seconds = 900, .between_tries = 0.25};
// How long no dungeon must move for the realm to count as spread.
constexpr double kStillSeconds = 2;

// Returns how long it was until the last move.
absl::StatusOr<double> AwaitSpread(const Fleet& fleet, Placement& placement) {
  const Stopwatch watch;
  double last_move = 0;
  const auto is_still = [&]() -> absl::Status {
    RK_RETURN_IF_ERROR(fleet.CheckAlive());
    RK_ASSIGN_OR_RETURN(const Placement now, fleet.Placement(0));
    if (std::exchange(placement, now) != now) last_move = watch.seconds();
    if (now.contains(-1) || watch.seconds() < last_move + kStillSeconds)
      return Unavailable("they still move");
    return absl::OkStatus();
  };
  RK_RETURN_IF_ERROR(Await("the dungeons to be spread", is_still, {kWithLargeWorld.seconds, 0.5}));
  return last_move;
}

absl::Status BootAndKill(Fleet& fleet, Report& report) {
  Placement placement;
  RK_ASSIGN_OR_RETURN(const double spread, AwaitSpread(fleet, placement));
  RK_ASSIGN_OR_RETURN(const std::vector<ObjectId> before, fleet.SavedIds());
  std::vector<Report> nodes(fleet.size());
  size_t dungeons = 0;
  int victim = 0;
  for (int node = 0; node < fleet.size(); ++node) {
    nodes[node].Add("node", Fleet::NameOf(node));
    nodes[node].Add("dungeons", placement[node].size());
    nodes[node].Add("resident_mb", ResidentBytes(fleet.process(node).pid()) / (1 << 20));
    dungeons += placement[node].size();
    if (placement[node].size() > placement[victim].size()) victim = node;
  }

  const Stopwatch watch;
  fleet.process(victim).End(SIGKILL);
  RK_RETURN_IF_ERROR(fleet.AwaitRunning({}, victim));
  // Every dungeon answers a save itself. Asking each of thousands in turn would take minutes.
  const auto save = [&] { return fleet.admin((victim + 1) % fleet.size()).Save(); };
  RK_RETURN_IF_ERROR(Await("a save", save, kWithLargeWorld));
  const double failover = watch.seconds();
  RK_RETURN_IF_ERROR(fleet.Audit(before));
  const Stopwatch rejoining;
  RK_RETURN_IF_ERROR(fleet.Start(victim));

  report.Add("dungeons", dungeons);
  report.Add("objects", before.size());
  report.Add("first_boot_s", fleet.boot_seconds());
  report.Add("spread_s", spread);
  report.Add("nodes", nodes);
  report.Add("dungeons_failed_over", placement[victim].size());
  report.Add("failover_s", failover);
  report.Add("rejoin_s", rejoining.seconds());
  return absl::OkStatus();
}

}  // namespace

absl::Status TryWorld(const ClusterOptions& options, Report& report) {
  return Fleet::Run({.rebalances = true, .patience = kWithLargeWorld},
                    std::bind_front(CopyAuthored, options.world),
                    [&](Fleet& fleet) { return BootAndKill(fleet, report); });
}

}  // namespace realmkeep::load

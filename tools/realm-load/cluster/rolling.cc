#include <csignal>

#include "base/status.h"
#include "tools/realm-load/cluster/regulars.h"
#include "tools/realm-load/cluster/trials.h"
#include "tools/realm-load/town.h"

namespace realmkeep::load {
namespace {

absl::Status RestartInTurn(int bot_count, Fleet& fleet, Report& report) {
  Regulars bots({bot_count, fleet.Urls()});
  RK_RETURN_IF_ERROR(bots.LogIn(fleet));
  RK_ASSIGN_OR_RETURN(const std::vector<ObjectId> before, fleet.SavedIds());

  std::vector<Report> restarts(fleet.size());
  std::vector<double> waits;
  for (int node = 0; node < fleet.size(); ++node) {
    bots.TakeLongestWaitMs();
    const Stopwatch watch;
    fleet.process(node).Signal(SIGTERM);
    RK_RETURN_IF_ERROR(fleet.AwaitExit(node, 0));
    restarts[node].Add("node", Fleet::NameOf(node));
    restarts[node].Add("exited_after_s", watch.seconds());
    RK_RETURN_IF_ERROR(fleet.Start(node));
    restarts[node].Add("ready_after_s", watch.seconds());
    RK_RETURN_IF_ERROR(bots.AwaitAnswers());
    waits.push_back(bots.TakeLongestWaitMs());
    restarts[node].Add("longest_wait_ms", waits.back());
  }

  RK_ASSIGN_OR_RETURN(const Regulars::Count count, bots.Finish(fleet));
  RK_RETURN_IF_ERROR(fleet.Audit(before));
  report.Add("bots_playing_on", bot_count);
  report.Add("reconnections", count.reconnections);
  report.Add("commands_sent", count.sent);
  report.Add("commands_run_once", count.run);
  report.Add("commands_cut_off", count.sent - count.run);
  AddSpread(report, "longest_wait", "ms", waits);
  report.Add("restarts", restarts);
  return absl::OkStatus();
}

}  // namespace

absl::Status TryRolling(const ClusterOptions& options, Report& report) {
  return Fleet::Run(
      {.rebalances = true, .has_players = true},
      [&](const std::filesystem::path& world) {
        WriteTownWorld(world, options.rolling.bots);
        Regulars::WriteScript(world, kTownDungeons, kTownSide);
        return absl::OkStatus();
      },
      [&](Fleet& fleet) { return RestartInTurn(options.rolling.bots, fleet, report); });
}

}  // namespace realmkeep::load

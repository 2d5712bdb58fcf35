#include <algorithm>
#include <cmath>
#include <fstream>

#include "base/status.h"
#include "tools/realm-load/cluster/regulars.h"
#include "tools/realm-load/cluster/trials.h"
#include "tools/realm-load/town.h"

namespace realmkeep::load {
namespace {

// The town, with one square hall for its dungeons. A floor covers that. Of the other objects, which
// are about a seventh, every 16th is a rat that wanders, and the rest are coins.
absl::Status WriteHall(const std::filesystem::path& world, int objects, int bots) {
  WriteTownWorld(world, bots);
  for (int i = 1; i < kTownDungeons; ++i)
    std::filesystem::remove(world / fmt::format("dungeons/d{}.toml", i));
  const int side = static_cast<int>(std::sqrt(objects * 6.0 / 7));
  const int64_t cells = int64_t{side} * side, others = objects - cells;
  std::string map;
  for (int64_t cell = 0, placed = 0; cell < cells; ++cell) {
    const bool has_other = (cell + 1) * others / cells > placed;
    map += !has_other ? '.' : ++placed % 16 == 0 ? 'r' : '$';
    if ((cell + 1) % side == 0) map += '\n';
  }
  std::ofstream(world / "dungeons/d0.toml")
      << "legend = { '.' = 'floor', '$' = ['floor', 'coin'], r = ['floor', 'rat'] }\n"
      << "[[layer]]\nmap = '''\n"
      << map << "'''\n";
  Regulars::WriteScript(world, 1, side);
  return absl::OkStatus();
}

absl::Status CheckHallIsOn(const Fleet& fleet, int node) {
  RK_ASSIGN_OR_RETURN(auto placement, fleet.Placement(node));
  if (std::ranges::count(placement[node], "d0") > 0) return absl::OkStatus();
  return Refused("the dungeon was moved to node {}, and is not there", Fleet::NameOf(node));
}

absl::Status MoveToAndFro(const ClusterOptions& options, const Fleet& fleet, Report& report) {
  Regulars bots({options.migrate.bots, fleet.Urls()});
  RK_RETURN_IF_ERROR(bots.LogIn(fleet));
  RK_ASSIGN_OR_RETURN(const std::vector<ObjectId> ids, fleet.SavedIds());
  std::vector<double> pauses, calls, quiet;
  for (int move = 1; move <= options.migrate.moves; ++move) {
    bots.TakeLongestWaitMs();
    RK_RETURN_IF_ERROR(bots.AwaitAnswers());
    RK_RETURN_IF_ERROR(bots.AwaitAnswers());
    quiet.push_back(bots.TakeLongestWaitMs());

    const Stopwatch call;
    RK_RETURN_IF_ERROR(fleet.admin(move % fleet.size()).Migrate("d0", Fleet::NameOf(move % 2)));
    calls.push_back(call.seconds() * 1e3);
    RK_RETURN_IF_ERROR(bots.AwaitAnswers());
    pauses.push_back(bots.TakeLongestWaitMs());
    RK_RETURN_IF_ERROR(CheckHallIsOn(fleet, move % 2));
    ShowProgress(move, options.migrate.moves, "moves");
  }
  RK_ASSIGN_OR_RETURN(const Regulars::Count count, bots.Finish(fleet));
  if (count.reconnections > 0 || count.run != count.sent) {
    return Damaged("bots were cut off {} times, and {} of {} commands ran", count.reconnections,
                   count.run, count.sent);
  }
  RK_RETURN_IF_ERROR(fleet.Audit(ids));
  report.Add("moves", options.migrate.moves);
  report.Add("objects", ids.size());
  report.Add("bots", options.migrate.bots);
  report.Add("commands_sent", count.sent);
  report.Add("commands_run_once", count.run);
  AddSpread(report, "pause", "ms", pauses);
  AddSpread(report, "wait_without_move", "ms", quiet);
  AddSpread(report, "migrate_call", "ms", calls);
  return absl::OkStatus();
}

}  // namespace

absl::Status TryMigrate(const ClusterOptions& options, Report& report) {
  return Fleet::Run(
      {.has_players = true},
      [&](const std::filesystem::path& world) {
        return WriteHall(world, options.migrate.objects, options.migrate.bots);
      },
      [&](Fleet& fleet) { return MoveToAndFro(options, fleet, report); });
}

}  // namespace realmkeep::load

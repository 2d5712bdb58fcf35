#include <sched.h>

#include <algorithm>
#include <fstream>
#include <random>

#include "base/status.h"
#include "tools/realm-load/cluster/fleet.h"
#include "tools/realm-load/cluster/trials.h"

namespace realmkeep::load {
namespace {

constexpr int kFields = 8;

std::vector<int> UsableCores() {
  cpu_set_t set{};
  sched_getaffinity(0, sizeof set, &set);
  std::vector<int> cores;
  for (int core = 0; core < CPU_SETSIZE; ++core) {
    if (CPU_ISSET(core, &set)) cores.push_back(core);
  }
  return cores;
}

// Every wanderer is due each millisecond, which is more than a core can give.
absl::Status WriteFields(const std::filesystem::path& world, size_t side, size_t wanderers) {
  std::string cells = std::string(side * side / 5, '#') + std::string(wanderers, 'w');
  cells.resize(side * side, ' ');
  std::ranges::shuffle(cells, std::mt19937(1));
  for (const char* folder : {"prototypes", "dungeons"})
    std::filesystem::create_directories(world / folder);
  std::ofstream(world / "realm.toml") << "name = 'Fields'\nthreading = 'pooled'\nworkers = 1\n";
  std::ofstream(world / "prototypes/all.toml")
      << "wall = { Obstacle = {} }\nwanderer = { Obstacle = {}, Wander.every_ms = 1 }\n";
  for (int i = 0; i < kFields; ++i) {
    std::ofstream file(world / fmt::format("dungeons/d{}.toml", i));
    file << "legend = { '#' = 'wall', w = 'wanderer' }\n[[layer]]\nmap = '''\n";
    for (size_t y = 0; y < side; ++y) file << cells.substr(y * side, side) << '\n';
    file << "'''\n";
  }
  return absl::OkStatus();
}

absl::StatusOr<double> MovesPerSecond(const Fleet& fleet, int nodes, double seconds) {
  RK_RETURN_IF_ERROR(fleet.Deal(kFields, nodes));
  RK_RETURN_IF_ERROR(Rest(std::min(seconds, 1.0)));
  return fleet.RateOf(&proto::admin::DungeonReply::moves, seconds);
}

}  // namespace

absl::Status CheckTwoCores() {
  return UsableCores().size() >= 2 ? absl::OkStatus() : Refused("it needs two cores");
}

absl::Status TryWander(const ClusterOptions& options, Report& report) {
  const auto& wander = options.wander;
  const int cells = wander.side * wander.side;
  if (cells / 5 + wander.wanderers >= cells)
    return Invalid("the walls and {} wanderers leave none of {} cells free", wander.wanderers,
                   cells);
  const auto author = [&](const std::filesystem::path& world) {
    return WriteFields(world, wander.side, wander.wanderers);
  };
  return Fleet::Run(
      {.nodes = 2, .cores = UsableCores()}, author, [&](Fleet& fleet) -> absl::Status {
        std::vector<double> ones, twos, ratios;
        for (int pair = 1; pair <= wander.pairs; ++pair) {
          RK_ASSIGN_OR_RETURN(ones.emplace_back(), MovesPerSecond(fleet, 1, wander.seconds));
          RK_ASSIGN_OR_RETURN(twos.emplace_back(), MovesPerSecond(fleet, 2, wander.seconds));
          ratios.push_back(twos.back() / ones.back());
          ShowProgress(pair, wander.pairs, "pairs");
        }
        report.Add("one_node_moves_per_s", Median(ones));
        report.Add("two_nodes_moves_per_s", Median(twos));
        report.Add("ratio", Median(ratios));
        report.Add("least_ratio", std::ranges::min(ratios));
        report.Add("greatest_ratio", std::ranges::max(ratios));
        return absl::OkStatus();
      });
}

}  // namespace realmkeep::load

#include <algorithm>
#include <functional>

#include "base/status.h"
#include "tools/realm-load/cluster/patroni.h"
#include "tools/realm-load/cluster/regulars.h"
#include "tools/realm-load/cluster/ring.h"
#include "tools/realm-load/cluster/trials.h"

namespace realmkeep::load {
namespace {

class DatabaseTrial {
 public:
  DatabaseTrial(Patroni& patroni, Fleet& fleet, const Ring& ring)
      : patroni_(patroni),
        fleet_(fleet),
        ring_(ring),
        bots_({ring.bots, fleet.Urls(), /*may_rewind=*/true}) {
    for (int i = 0; i < ring.dungeons; ++i) dungeons_.push_back(fmt::format("d{}", i));
  }

  absl::Status Run(int failovers, Report& report) {
    RK_RETURN_IF_ERROR(bots_.LogIn(fleet_));
    RK_ASSIGN_OR_RETURN(ids_, fleet_.SavedIds());
    for (int round = 1; round <= failovers; ++round) {
      RK_RETURN_IF_ERROR(Within(fmt::format("failover {}", round), Round(round)));
      ShowProgress(round, failovers, "failovers");
    }
    RK_RETURN_IF_ERROR(bots_.Finish(fleet_).status());
    report.Add("failovers_survived", failovers);
    report.Add("bots_playing_on", ring_.bots);
    report.Add("objects", ids_.size());
    report.Add("patroni_ttl_s", Patroni::kTtlSeconds);
    AddSpread(report, "promotion", "s", promotions_);
    AddSpread(report, "standstill", "s", standstills_);
    return absl::OkStatus();
  }

 private:
  absl::Status Round(int round) {
    RK_ASSIGN_OR_RETURN(const size_t primary, patroni_.AwaitWhole());
    RK_ASSIGN_OR_RETURN(const auto lives, fleet_.Lives());
    // What was confirmed as saved a moment before must be there afterwards.
    RK_ASSIGN_OR_RETURN(
        const std::string coin,
        fleet_.admin(round % fleet_.size()).Spawn("coin", dungeons_[round % dungeons_.size()]));
    const Stopwatch watch;
    RK_RETURN_IF_ERROR(patroni_.Kill(primary));
    const ObjectId id = ObjectId::Parse(coin).value();
    ids_.insert(std::ranges::lower_bound(ids_, id), id);

    RK_RETURN_IF_ERROR(patroni_.AwaitPrimary().status());
    promotions_.push_back(watch.seconds());
    RK_RETURN_IF_ERROR(Await("all nodes to join again", [&] { return CheckReborn(lives); }));
    RK_RETURN_IF_ERROR(fleet_.AwaitRunning(dungeons_, std::nullopt));
    RK_RETURN_IF_ERROR(bots_.AwaitAnswers());
    standstills_.push_back(watch.seconds());

    RK_RETURN_IF_ERROR(patroni_.Launch(primary));
    RK_RETURN_IF_ERROR(ring_.AwaitJourneys(fleet_));
    return fleet_.Audit(ids_);
  }

  absl::Status CheckReborn(const std::map<int, uint32_t>& before) const {
    RK_RETURN_IF_ERROR(fleet_.CheckAlive());
    RK_ASSIGN_OR_RETURN(auto now, fleet_.Lives());
    for (const auto& [node, boot] : before) {
      if (now[node] <= boot) return Unavailable("node {} has not", Fleet::NameOf(node));
      RK_RETURN_IF_ERROR(fleet_.admin(node).Nodes().status());
    }
    return absl::OkStatus();
  }

  Patroni& patroni_;
  Fleet& fleet_;
  const Ring& ring_;
  Regulars bots_;
  std::vector<std::string> dungeons_;
  std::vector<ObjectId> ids_;
  std::vector<double> promotions_;
  std::vector<double> standstills_;
};

}  // namespace

absl::Status TryDatabase(const ClusterOptions& options, Report& report) {
  const Ring ring{.bots = 6};
  RK_ASSIGN_OR_RETURN(const auto patroni, Patroni::Start());
  return Fleet::Run(
      patroni->address(), {.rebalances = true, .has_players = true},
      std::bind_front(&Ring::Write, ring), [&](Fleet& fleet) {
        return DatabaseTrial(*patroni, fleet, ring).Run(options.database.failovers, report);
      });
}

}  // namespace realmkeep::load

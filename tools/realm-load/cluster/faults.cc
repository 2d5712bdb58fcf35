#include <csignal>
#include <functional>
#include <random>

#include "base/limits.h"
#include "base/random.h"
#include "base/status.h"
#include "tools/realm-load/cluster/regulars.h"
#include "tools/realm-load/cluster/ring.h"
#include "tools/realm-load/cluster/trials.h"

namespace realmkeep::load {
namespace {

// What befalls one node.
struct Fault {
  const char* name;
  int signal = 0;
  bool cuts_database = false;
  // How many other nodes it cannot talk to.
  int peers_cut = 0;
  // It is over within half a lease. Any other lasts until a node's dungeons run elsewhere.
  bool is_brief = false;
};

constexpr Fault kKill{"kill", SIGKILL};
constexpr Fault kBriefFreeze{.name = "brief_freeze", .signal = SIGSTOP, .is_brief = true};
constexpr Fault kBriefCut{
    .name = "brief_cut", .cuts_database = true, .peers_cut = 2, .is_brief = true};

// They come in this order, over and over.
constexpr Fault kFaults[] = {kKill,
                             {"freeze", SIGSTOP},
                             {.name = "cut_from_database", .cuts_database = true},
                             {.name = "cut_from_one_node", .peers_cut = 1},
                             kBriefFreeze,
                             kKill,
                             kBriefCut,
                             {.name = "cut_from_both_nodes", .peers_cut = 2},
                             kKill,
                             kBriefFreeze,
                             {.name = "cut_from_all", .cuts_database = true, .peers_cut = 2},
                             kBriefCut};

class FaultTrial {
 public:
  FaultTrial(Fleet& fleet, const Ring& ring)
      : fleet_(fleet), ring_(ring), bots_({ring.bots, fleet.Urls(), /*may_rewind=*/true}) {}

  absl::Status Run(int rounds, Report& report) {
    RK_RETURN_IF_ERROR(bots_.LogIn(fleet_));
    RK_ASSIGN_OR_RETURN(ids_, fleet_.SavedIds());
    for (int round = 0; round < rounds; ++round) {
      const Fault& fault = kFaults[round % std::size(kFaults)];
      const int victim = static_cast<int>(random_.Below(fleet_.size()));
      RK_RETURN_IF_ERROR(Within(
          fmt::format("round {} ({}, node {})", round + 1, fault.name, Fleet::NameOf(victim)),
          Round(fault, victim)));
      ++outcomes_[fault.name].rounds;
      if ((round + 1) % std::size(kFaults) == 0 || round + 1 == rounds) {
        RK_RETURN_IF_ERROR(
            Within(fmt::format("after round {}", round + 1), ring_.AwaitJourneys(fleet_)));
      }
      ShowProgress(round + 1, rounds, "faults");
    }
    RK_ASSIGN_OR_RETURN(const Regulars::Count count, bots_.Finish(fleet_));
    RK_RETURN_IF_ERROR(fleet_.Audit(ids_));
    return Summarize(rounds, count, report);
  }

 private:
  struct Outcome {
    int rounds = 0;
    // From the fault until the fenced node's dungeons ran again.
    std::vector<double> seconds;
  };

  double UpTo(double seconds) { return seconds * static_cast<double>(random_.Below(1000)) / 1000; }

  absl::Status Round(const Fault& fault, int victim) {
    RK_RETURN_IF_ERROR(fleet_.AwaitRunning({}, std::nullopt));
    RK_ASSIGN_OR_RETURN(auto placement, fleet_.Placement(victim));
    if (placement[victim].empty()) {
      placement[victim] = {fmt::format("d{}", random_.Below(ring_.dungeons))};
      RK_RETURN_IF_ERROR(fleet_.Place(placement[victim].front(), victim));
    }
    RK_RETURN_IF_ERROR(Rest(UpTo(limits::kRenewalMs / 1e3)));
    RK_ASSIGN_OR_RETURN(auto lives, fleet_.Lives());

    const Stopwatch watch;
    Inflict(fault, victim);
    std::optional<int> lost;
    if (fault.is_brief) {
      RK_RETURN_IF_ERROR(Rest(UpTo(limits::kLeaseMs / 2e3)));
    } else {
      // Of two that cannot talk, either may be the one.
      RK_RETURN_IF_ERROR(Await("a node to be fenced", [&] { return FindFenced(lost); }));
      RK_RETURN_IF_ERROR(fleet_.AwaitRunning(placement[*lost], lost));
      lives.erase(*lost);
      outcomes_[fault.name].seconds.push_back(watch.seconds());
    }
    fleet_.process(victim).Signal(SIGCONT);
    fleet_.switchboard().Heal();
    if (lost) {
      if (fault.signal != SIGKILL) RK_RETURN_IF_ERROR(fleet_.AwaitExit(*lost, 1));
      RK_RETURN_IF_ERROR(fleet_.Start(*lost));
    }
    RK_RETURN_IF_ERROR(bots_.AwaitAnswers());
    RK_RETURN_IF_ERROR(CheckLiveOn(lives));
    return fleet_.Audit(ids_);
  }

  void Inflict(const Fault& fault, int victim) {
    if (fault.signal != 0) fleet_.process(victim).Signal(fault.signal);
    if (fault.cuts_database) fleet_.switchboard().Cut(victim, Fleet::kDatabase);
    for (int step = 1; step <= fault.peers_cut; ++step)
      fleet_.switchboard().Cut(victim, (victim + step) % fleet_.size());
  }

  absl::Status FindFenced(std::optional<int>& lost) const {
    RK_ASSIGN_OR_RETURN(const auto lives, fleet_.Lives());
    for (int node = 0; node < fleet_.size(); ++node) {
      if (!lives.contains(node)) lost = node;
    }
    return lost ? absl::OkStatus() : Unavailable("none is");
  }

  absl::Status CheckLiveOn(const std::map<int, uint32_t>& spared) const {
    RK_ASSIGN_OR_RETURN(auto lives, fleet_.Lives());
    for (const auto& [node, boot] : spared) {
      if (lives[node] != boot) return Refused("node {} was fenced in vain", Fleet::NameOf(node));
    }
    return absl::OkStatus();
  }

  absl::Status Summarize(int rounds, const Regulars::Count& count, Report& report) {
    RK_ASSIGN_OR_RETURN(auto travellers, fleet_.SavedFields("Runner"));
    int64_t journeys = 0;
    for (auto& [id, fields] : travellers) journeys += fields["journeys"];
    report.Add("faults_survived", rounds);
    report.Add("objects", ids_.size());
    report.Add("journeys", journeys);
    report.Add("bots_playing_on", ring_.bots);
    report.Add("reconnections", count.reconnections);
    report.Add("commands_sent", count.sent);
    report.Add("commands_run_once", count.run);
    AddSpread(report, "failover", "s", outcomes_[kKill.name].seconds);
    std::vector<Report> rows;
    for (const auto& [name, outcome] : outcomes_) {
      Report& row = rows.emplace_back();
      row.Add("fault", name);
      row.Add("rounds", outcome.rounds);
      AddSpread(row, "failover", "s", outcome.seconds);
    }
    report.Add("by_fault", rows);
    return absl::OkStatus();
  }

  Fleet& fleet_;
  const Ring& ring_;
  Regulars bots_;
  Random random_{std::random_device()()};
  std::vector<ObjectId> ids_;
  std::map<std::string, Outcome> outcomes_;
};

}  // namespace

absl::Status TryFaults(const ClusterOptions& options, Report& report) {
  const Ring ring{.travellers = options.faults.travellers, .bots = options.faults.bots};
  return Fleet::Run({.rebalances = true, .has_players = true, .is_relayed = true},
                    std::bind_front(&Ring::Write, ring), [&](Fleet& fleet) {
                      return FaultTrial(fleet, ring).Run(options.faults.rounds, report);
                    });
}

}  // namespace realmkeep::load

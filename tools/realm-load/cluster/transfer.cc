#include <algorithm>
#include <array>
#include <functional>

#include "base/random.h"
#include "base/status.h"
#include "realm/cluster/postgres/postgres_database.h"
#include "tools/realm-load/cluster/ring.h"
#include "tools/realm-load/cluster/trials.h"
#include "tools/realm-load/town.h"

namespace realmkeep::load {
namespace {

using proto::admin::DungeonReply;

// About what the commit of one traveller's departure has.
constexpr size_t kAppendBytes = 1024;
constexpr int kCrowdRate = 5;
constexpr int kNodes = 3;

// What the nodes and the database do in a second.
struct Load {
  // What it has beyond `base`, for one of `count`.
  Load ShareOver(const Load& base, double count) const {
    Load share;
    for (size_t i = 0; i < figures.size(); ++i)
      share.figures[i] = (figures[i] - base.figures[i]) / count;
    return share;
  }

  Report Describe() const {
    Report report;
    for (size_t i = 0; i < figures.size(); ++i) report.Add(kNames[i], figures[i]);
    return report;
  }

  static constexpr std::array kNames = {"node_cores",         "database_cores", "batches_per_s",
                                        "transactions_per_s", "rows_per_s",     "wal_bytes_per_s"};
  std::array<double, kNames.size()> figures{};
};

struct Traffic {
  double journeys_per_second = 0;
  Load load;
};

class TransferTrial {
 public:
  TransferTrial(const ClusterOptions& options, PrivatePostgres& server)
      : options_(options), seconds_(options.transfer.seconds), server_(server) {}

  absl::Status Run(Report& report) {
    // The speed of a disk drifts, so the appends come on both sides.
    RK_ASSIGN_OR_RETURN(const double append_before, TimeAppend());
    RK_ASSIGN_OR_RETURN(const Traffic light, Travel({2, 1, false}, 2));
    RK_ASSIGN_OR_RETURN(const double append_after, TimeAppend());
    RK_ASSIGN_OR_RETURN(const Traffic full,
                        Travel({2 * kNodes, options_.transfer.travellers, false}, kNodes));
    Load empty, crowded;
    Report players;
    RK_RETURN_IF_ERROR(Play(empty, crowded, players));

    const double append_ms = (append_before + append_after) / 2 * 1e3;
    const double transfer_ms = 1e3 / light.journeys_per_second;
    report.Add("append_ms", append_ms);
    report.Add("transfer_ms", transfer_ms);
    report.Add("ratio", transfer_ms / append_ms);
    report.Add("travellers_per_s", full.journeys_per_second);
    report.Add("players", players);
    report.Add("load_of_each_node", empty.ShareOver({}, kNodes).Describe());
    report.Add("load_of_1000_players",
               crowded.ShareOver(empty, options_.transfer.bots / 1e3).Describe());
    report.Add("load_of_1000_travellers_per_s",
               full.load.ShareOver({}, full.journeys_per_second / 1e3).Describe());
    report.Add("load_of_one_traveller", light.load.Describe());
    return absl::OkStatus();
  }

 private:
  // The mean, in seconds, of batches with one blob and no rows, one after another.
  absl::StatusOr<double> TimeAppend() {
    RK_ASSIGN_OR_RETURN(const DatabaseAddress address, server_.NewDatabase());
    RK_ASSIGN_OR_RETURN(const auto database, cluster::OpenPostgres(address.ToString()));
    proto::NodeRecord self;
    self.set_name("probe");
    RK_ASSIGN_OR_RETURN(const cluster::Database::Joined joined, database->Join(self, {}));
    Random random(1);
    std::string bytes(kAppendBytes, 0);
    std::ranges::generate(bytes, [&] { return static_cast<char>(random.Next()); });
    const Blob blob = Blob::Pack(kProbeStream, bytes);
    RK_RETURN_IF_ERROR(database->Append(joined.identity, 1, {.snapshots = {blob}}).status());

    const Store::Batch batch{.journal = {blob}};
    const Stopwatch watch;
    uint64_t appends = 0;
    do {
      RK_RETURN_IF_ERROR(database->Append(joined.identity, ++appends + 1, batch).status());
    } while (watch.seconds() < seconds_ / 2 && !WasInterrupted());
    return watch.seconds() / static_cast<double>(appends);
  }

  // Each journey is to another node.
  absl::StatusOr<Traffic> Travel(const Ring& ring, int nodes) {
    RK_ASSIGN_OR_RETURN(const DatabaseAddress database, server_.NewDatabase());
    Traffic traffic;
    const auto trial = [&](const Fleet& fleet) -> absl::Status {
      RK_RETURN_IF_ERROR(fleet.Deal(ring.dungeons, nodes));
      RK_ASSIGN_OR_RETURN(const std::vector<ObjectId> ids, fleet.SavedIds());
      RK_RETURN_IF_ERROR(ring.AwaitJourneys(fleet));
      RK_RETURN_IF_ERROR(Rest(warm_up_seconds()));
      const auto spell = [&]() -> absl::Status {
        RK_ASSIGN_OR_RETURN(traffic.journeys_per_second,
                            fleet.RateOf(&DungeonReply::arrivals, seconds_));
        return absl::OkStatus();
      };
      RK_ASSIGN_OR_RETURN(traffic.load, Meter(fleet, database, spell));
      return fleet.Audit(ids);
    };
    RK_RETURN_IF_ERROR(
        Fleet::Run(database, {.nodes = nodes}, std::bind_front(&Ring::Write, ring), trial));
    return traffic;
  }

  // Meters the town without bots, and then with them.
  absl::Status Play(Load& empty, Load& crowded, Report& report) {
    RK_ASSIGN_OR_RETURN(const DatabaseAddress database, server_.NewDatabase());
    const int bots = options_.transfer.bots;
    const auto author = [&](const std::filesystem::path& world) {
      WriteTownWorld(world, bots);
      return absl::OkStatus();
    };
    const auto trial = [&](const Fleet& fleet) -> absl::Status {
      RK_RETURN_IF_ERROR(fleet.Deal(kTownDungeons, kNodes));
      RK_RETURN_IF_ERROR(Rest(warm_up_seconds()));
      RK_ASSIGN_OR_RETURN(empty, Meter(fleet, database, [&] { return Rest(seconds_); }));

      Crowd crowd({.bots = bots, .rate = kCrowdRate}, fleet.Urls());
      RK_RETURN_IF_ERROR(crowd.LogIn());
      RK_RETURN_IF_ERROR(crowd.Play(warm_up_seconds()).status());
      const auto spell = [&]() -> absl::Status {
        // The bots stood still while the meter was read.
        RK_RETURN_IF_ERROR(crowd.Play(seconds_ / 10).status());
        RK_ASSIGN_OR_RETURN(const Tally* tally, crowd.Play(seconds_));
        report.Add("bots", bots);
        report.Add("answers_per_s", static_cast<double>(tally->latency.count()) / seconds_);
        report.Add("journeys_per_s", static_cast<double>(tally->entries) / seconds_);
        report.AddPercentiles("latency", tally->latency);
        return absl::OkStatus();
      };
      RK_ASSIGN_OR_RETURN(crowded, Meter(fleet, database, spell));
      return absl::OkStatus();
    };
    return Fleet::Run(database, {.nodes = kNodes, .has_players = true}, author, trial);
  }

  absl::StatusOr<Load> Meter(const Fleet& fleet, const DatabaseAddress& database,
                             const std::function<absl::Status()>& spell) const {
    const auto busy = [&] {
      double seconds = 0;
      for (int node = 0; node < fleet.size(); ++node) seconds += fleet.process(node).BusySeconds();
      return seconds;
    };
    RK_ASSIGN_OR_RETURN(const PrivatePostgres::Work before, server_.WorkOn(database));
    const Stopwatch watch;
    const double busy_before = busy(), cpu_before = server_.CpuSeconds();
    RK_RETURN_IF_ERROR(spell());
    const double node_cores = (busy() - busy_before) / watch.seconds();
    const double database_cores = (server_.CpuSeconds() - cpu_before) / watch.seconds();
    RK_ASSIGN_OR_RETURN(const PrivatePostgres::Work after, server_.WorkOn(database));
    const double took = watch.seconds();
    return Load{{node_cores, database_cores, (after.batches - before.batches) / took,
                 (after.transactions - before.transactions) / took,
                 (after.rows - before.rows) / took, (after.wal_bytes - before.wal_bytes) / took}};
  }

  // PostgreSQL's counts lag by up to a second, so they would hold what came before a spell.
  double warm_up_seconds() const { return std::min(seconds_, 2.0); }

  static constexpr DungeonId kProbeStream{1};

  const ClusterOptions& options_;
  const double seconds_;
  PrivatePostgres& server_;
};

}  // namespace

absl::Status TryTransfer(const ClusterOptions& options, Report& report) {
  RK_ASSIGN_OR_RETURN(const auto server, PrivatePostgres::Start());
  return TransferTrial(options, *server).Run(report);
}

}  // namespace realmkeep::load

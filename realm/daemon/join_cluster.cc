#include "realm/daemon/join_cluster.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <climits>
#include <memory>
#include <set>
#include <span>
#include <utility>
#include <vector>

#include "base/limits.h"
#include "base/log.h"
#include "base/text.h"
#include "base/version.h"
#include "realm/cluster/grpc/grpc_network.h"
#include "realm/cluster/join.h"
#include "realm/cluster/postgres/postgres_database.h"
#include "realm/daemon/authored_files.h"
#include "realm/daemon/readiness.h"
#include "realm/daemon/stop_signal.h"
#include "realm/store/sqlite_store.h"
#include "realm/world/catalog_sources.h"
#include "realm/world/common_properties.h"
#include "task/parallel.h"

namespace realmkeep {
namespace {

namespace fs = std::filesystem;
using cluster::Database;

// Waits between attempts at something that is unavailable, and logs each reason once.
class Retry {
 public:
  // Fails with `why` unless that may pass, and as cancelled on a request to stop.
  absl::Status After(const absl::Status& why) {
    constexpr size_t kMostReasons = 32;
    if (!absl::IsUnavailable(why)) return why;
    if (reasons_.size() < kMostReasons && reasons_.emplace(MessageOf(why)).second) {
      Log(Severity::kInfo, "waiting to join the cluster: {}", MessageOf(why));
      TellServiceManager("STATUS=waiting to join the cluster: " + Printable(MessageOf(why)));
    }
    AskForPatience();
    return WaitForStopRequest(Milliseconds(limits::kRenewalMs)) ? absl::CancelledError()
                                                                : absl::OkStatus();
  }

 private:
  std::set<std::string> reasons_;
};

absl::StatusOr<std::string> NameOfHost() {
  std::array<char, HOST_NAME_MAX + 1> name{};
  gethostname(name.data(), name.size() - 1);
  RK_RETURN_IF_ERROR(
      Within("the host's name will not do for a node; give --node", CheckNodeName(name.data())));
  return std::string(name.data());
}

// The boot number of the node with that name, if its lease holds; else 0.
uint32_t LiveNamesake(Database& database, const std::string& name) {
  const absl::StatusOr<Database::Leases> leases = database.ReadLeases();
  if (!leases.ok()) return 0;
  const auto found = std::ranges::find(leases->all, name, &Database::Leases::Lease::name);
  return found != leases->all.end() && found->expires > leases->now ? found->boot : 0;
}

absl::StatusOr<Database::Joined> AwaitAdmission(Database& database, const Clock& clock,
                                                const proto::NodeRecord& self) {
  cluster::Joiner joiner(database, clock, self);
  Retry retry;
  uint32_t namesake = 0;
  Time namesake_since;
  while (true) {
    absl::StatusOr<Database::Joined> joined = joiner.Try();
    if (joined.ok()) return joined;
    RK_RETURN_IF_ERROR(retry.After(joined.status()));
    // The lease of one that has died runs out within half of this.
    if (const uint32_t live = LiveNamesake(database, self.name()); live == 0 || live != namesake) {
      namesake = live;
      namesake_since = clock.Now();
    } else if (clock.Now() - namesake_since > Milliseconds(2 * limits::kLeaseMs)) {
      return Refused("a node called \"{}\" is running already; give this one another with --node",
                     self.name());
    }
  }
}

absl::StatusOr<SavedRealm> AwaitSavedRealm(Store& store) {
  for (Retry retry;;) {
    absl::StatusOr<SavedRealm> saved = SavedRealm::Open(store);
    if (saved.ok()) return saved;
    RK_RETURN_IF_ERROR(retry.After(saved.status()));
  }
}

// Those that differ from what the cluster has saved, as a short list; empty if none does.
std::string NameOwnEdits(const fs::path& directory, const World& own, const SavedRealm& saved) {
  constexpr size_t kMostNamed = 5;
  const std::string& sources = saved.realm().sources();
  if (sources.empty()) return "";
  const std::vector<std::string> paths = FilesThatDiffer(directory, own.settings, sources);
  const size_t named = std::min(paths.size(), kMostNamed);
  return Printable(fmt::format("{}", fmt::join(std::span(paths).first(named), ", "))) +
         (named < paths.size() ? fmt::format(" and {} more", paths.size() - named) : "");
}

absl::StatusOr<BootReading> ReadAsFounder(const fs::path& directory,
                                          const PropertyRegistry& properties, const World& own,
                                          const SavedRealm& saved) {
  const fs::path file = StateFileOf(directory);
  if (std::error_code ignored; saved.catalog() == nullptr && exists(file, ignored)) {
    Log(Severity::kWarning,
        "the database is empty, so the realm begins anew, and {0} is not read; to play on from "
        "that, stop all nodes, give realm.toml a [cluster] if it has none, and run `realmctl -w "
        "{1} restore {0} --force`",
        file.string(), directory.string());
  }
  if (const std::string edits = NameOwnEdits(directory, own, saved); !edits.empty()) {
    Log(Severity::kWarning,
        "no other node is up, so this node's files replace those that the cluster ran: {}", edits);
  }
  return ReadForBoot(directory, properties, saved);
}

absl::StatusOr<BootReading> ReadAsFollower(const fs::path& directory,
                                           const PropertyRegistry& properties, const World& own,
                                           const SavedRealm& saved) {
  FlushLog();
  PrintDiagnostics(own.diagnostics);
  if (saved.catalog() == nullptr) return Damaged("other nodes are up, but no realm is saved");
  const std::string& sources = saved.realm().sources();
  BootReading reading;
  RK_ASSIGN_OR_RETURN(reading.catalog,
                      CompileSources(properties, *saved.catalog(), sources, "cluster"));

  if (const std::string edits = NameOwnEdits(directory, own, saved); !edits.empty()) {
    Log(Severity::kWarning,
        "this node runs the cluster's files, and its own differ: {}; `realmctl -w {} reload` "
        "would put its own in their place",
        edits, directory.string());
  }
  if (const std::optional<Settings::Players>& players = own.settings.players) {
    if (const absl::Status found = reading.catalog->Find(players->prototype).status();
        !found.ok()) {
      Log(Severity::kWarning, "no character can be made through this node: [players]: {}",
          MessageOf(found));
    }
  }
  return reading;
}

absl::StatusOr<cluster::ClusterSetup> MakeClusterSetup(const Settings::Cluster& settings,
                                                       const PropertyRegistry& properties,
                                                       const NodeOptions& options) {
  const std::string address = postgres::ChooseAddress(settings.postgres);
  if (address.empty()) {
    return Invalid(
        "a node needs its database's address: set `postgres` in [cluster] of realm.toml, or "
        "$REALM_POSTGRES");
  }
  cluster::ClusterSetup setup{
      .compile =
          [properties](const proto::Catalog& saved, const std::string& sources) {
            return CompileSources(properties, saved, sources, "cluster");
          },
      .rebalances = settings.rebalance,
      .on_end = options.on_end};
  RK_ASSIGN_OR_RETURN(*setup.self.mutable_name(),
                      options.name.empty() ? NameOfHost() : options.name);
  RK_ASSIGN_OR_RETURN(setup.database, cluster::OpenPostgres(address));
  const auto listener = cluster::ListenForNodes(settings.listen, settings.advertise);
  RK_RETURN_IF_ERROR(Within("[cluster] in realm.toml", listener.status()));
  setup.network = listener->network;
  setup.self.set_address(listener->address);
  setup.self.set_certificate(listener->certificate);
  setup.self.set_cores(CoreCount());
  setup.self.set_version(std::string(Version()));
  for (std::string& native : ListNatives(properties)) setup.self.add_properties(std::move(native));
  Log(Severity::kInfo, "joining the cluster of {} as {}, at {}", postgres::WithoutPassword(address),
      setup.self.name(), setup.self.address());
  return setup;
}

}  // namespace

absl::Status CheckNodeName(std::string_view name) {
  if (name.empty() || name.size() > limits::kMaxNodeNameBytes) {
    return Invalid("a node's name must have from 1 to {} bytes", limits::kMaxNodeNameBytes);
  }
  if (Printable(name) != name || name.find_first_of(" /") != name.npos || name.starts_with('-')) {
    return Invalid(
        "\"{}\" cannot name a node; write plain text with no space or slash, and no dash in front",
        Printable(name));
  }
  return absl::OkStatus();
}

absl::StatusOr<OpenedWorld> JoinCluster(const fs::path& directory,
                                        const PropertyRegistry& properties, const World& own,
                                        const NodeOptions& options) {
  RK_ASSIGN_OR_RETURN(WorldLock lock, WorldLock::Acquire(directory));
  if (own.has_errors()) {
    PrintDiagnostics(own.diagnostics);
    return Invalid("the world's files have mistakes; nothing was written");
  }
  OpenedWorld opened{std::move(lock), own.settings};
  opened.settings.threading = options.threading.value_or(opened.settings.threading);
  RK_ASSIGN_OR_RETURN(
      const cluster::ClusterSetup cluster,
      MakeClusterSetup(own.settings.cluster.value_or(Settings::Cluster()), properties, options));
  RK_RETURN_IF_ERROR(Within((directory / "state").string(), MakeStateFolder(directory)));

  RealmSetup setup = MakeSetup(directory, opened.settings);
  std::shared_ptr<cluster::Membership> membership;
  const auto join = [&]() -> absl::Status {
    RK_ASSIGN_OR_RETURN(const Database::Joined joined,
                        AwaitAdmission(*cluster.database, *setup.clock, cluster.self));
    RK_ASSIGN_OR_RETURN(membership, cluster::BeginMembership(cluster, joined, setup));
    SetFileReaders(directory, properties, setup);
    RK_ASSIGN_OR_RETURN(const SavedRealm saved, AwaitSavedRealm(*setup.store));
    RK_ASSIGN_OR_RETURN(BootReading read, joined.is_founder
                                              ? ReadAsFounder(directory, properties, own, saved)
                                              : ReadAsFollower(directory, properties, own, saved));
    RK_ASSIGN_OR_RETURN(
        opened.realm,
        cluster::JoinRealm(setup, membership, saved, std::move(read.catalog), read.sources,
                           std::move(read.plans), ProgressOf("loading and building")));
    return FinishOpening(directory, opened);
  };
  absl::Status status = join();
  if (status.ok()) return opened;
  if (cluster::IsOutdated(status)) options.on_end(status);
  if (membership != nullptr) membership->Resign();
  setup.services->Halt();
  return status;
}

}  // namespace realmkeep

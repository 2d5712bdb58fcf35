#include "tools/realm-load/cluster/fleet.h"

#include <sys/wait.h>
#include <toml++/toml.h>

#include <fstream>
#include <nlohmann/json.hpp>
#include <sstream>

#include "base/status.h"
#include "realm/cluster/postgres/postgres_database.h"
#include "realm/trial/couriers.h"
#include "tools/realm-load/copy.h"

namespace realmkeep::load {
namespace {

int NumberOf(const std::string& node) { return node.empty() ? -1 : node[0] - 'a'; }

std::string HowItEnded(int node, int status) {
  return WIFEXITED(status)
             ? fmt::format("node {} exited with {}", Fleet::NameOf(node), WEXITSTATUS(status))
             : fmt::format("node {} died of signal {}", Fleet::NameOf(node), WTERMSIG(status));
}

}  // namespace

absl::Status Fleet::Run(const DatabaseAddress& database, const Options& options,
                        const Author& author, const Trial& trial) {
  RK_ASSIGN_OR_RETURN(auto opened, cluster::OpenPostgres(database.ToString()));
  Fleet fleet(options, std::move(opened));
  absl::Status status = fleet.Launch(database, author);
  if (status.ok()) status = trial(fleet);
  if (status.ok()) status = fleet.CheckAlive();
  if (status.ok() || WasInterrupted()) return status;
  std::string text(MessageOf(status));
  for (int node = 0; node < fleet.size() && fleet.nodes_[node].process; ++node)
    text += fmt::format("\n\nThe log of node {}:\n{}", NameOf(node), TailOf(fleet.LogOf(node)));
  return {status.code(), text};
}

absl::Status Fleet::Run(const Options& options, const Author& author, const Trial& trial) {
  RK_ASSIGN_OR_RETURN(const auto server, PrivatePostgres::Start());
  RK_ASSIGN_OR_RETURN(const DatabaseAddress database, server->NewDatabase());
  return Run(database, options, author, trial);
}

absl::Status Fleet::Launch(const DatabaseAddress& database, const Author& author) {
  RK_RETURN_IF_ERROR(author(WorldOf(0)));
  for (int node = 1; node < size(); ++node)
    RK_RETURN_IF_ERROR(CopyAuthored(WorldOf(0), WorldOf(node)));
  for (int node = 0; node < size(); ++node) {
    RK_RETURN_IF_ERROR(Configure(node, database));
    const Stopwatch boot;
    RK_RETURN_IF_ERROR(Start(node));
    if (node == 0) boot_seconds_ = boot.seconds();
  }
  return absl::OkStatus();
}

absl::Status Fleet::Configure(int node, DatabaseAddress database) {
  const std::filesystem::path file = WorldOf(node) / "realm.toml";
  toml::table settings;
  try {
    settings = toml::parse_file(file.string());
  } catch (const toml::parse_error& error) {
    return Invalid("realm.toml:{}: {}", error.source().begin.line, error.description());
  }
  for (const char* key : {"listen", "bridge", "cluster"}) settings.erase(key);
  if (options_.has_players)
    settings.insert("listen", toml::table{{"http", nodes_[node].http.address()}});

  toml::table cluster{{"listen", nodes_[node].peers.address()}, {"rebalance", options_.rebalances}};
  if (options_.is_relayed) {
    const auto dialler = [](int port) { return [port] { return Socket::Dial(port); }; };
    const int relay = switchboard_.Open(std::nullopt, node, dialler(nodes_[node].peers.number()));
    cluster.insert("advertise", fmt::format("127.0.0.1:{}", relay));
    for (int& port : database.ports) port = switchboard_.Open(node, kDatabase, dialler(port));
  }
  cluster.insert("postgres", database.ToString());
  settings.insert("cluster", std::move(cluster));

  // A new file, since a copy may be as little writable as its original.
  std::filesystem::remove(file);
  if (!(std::ofstream(file) << settings << '\n'))
    return Unavailable("cannot write {}", file.string());
  std::filesystem::permissions(
      file, std::filesystem::perms::owner_read | std::filesystem::perms::owner_write);
  return absl::OkStatus();
}

std::vector<std::string> Fleet::Urls() const {
  std::vector<std::string> urls;
  for (const Node& node : nodes_) urls.push_back("ws://" + node.http.address());
  return urls;
}

absl::Status Fleet::Start(int node) {
  Child::Options options{.keeps_log = true};
  if (!options_.cores.empty()) options.core = options_.cores[node];
  RK_ASSIGN_OR_RETURN(
      nodes_[node].process,
      Child::Start({"realmd", WorldOf(node), "--node", NameOf(node)}, LogOf(node), options));
  switchboard_.SetProcess(node, process(node).pid());
  const auto is_ready = [&] {
    if (const std::optional<int> end = process(node).Ended()) return GiveUp(HowItEnded(node, *end));
    return process(node).IsReady({}) ? absl::OkStatus() : Unavailable("it is not ready");
  };
  return Await("node " + NameOf(node), is_ready, options_.patience);
}

absl::Status Fleet::AwaitExit(int node, int code) {
  const auto has_exited = [&] {
    const std::optional<int> end = process(node).Ended();
    if (!end) return Unavailable("it still runs");
    if (WIFEXITED(*end) && WEXITSTATUS(*end) == code) return absl::OkStatus();
    return GiveUp(fmt::format("{}, and should have exited with {}", HowItEnded(node, *end), code));
  };
  return Await(fmt::format("node {} to exit", NameOf(node)), has_exited, options_.patience);
}

absl::Status Fleet::CheckAlive() const {
  for (int node = 0; node < size(); ++node) {
    if (const std::optional<int> end = process(node).Ended()) return GiveUp(HowItEnded(node, *end));
  }
  return absl::OkStatus();
}

absl::StatusOr<std::map<int, uint32_t>> Fleet::Lives() const {
  RK_ASSIGN_OR_RETURN(const cluster::Database::Leases leases, database_->ReadLeases());
  std::map<int, uint32_t> lives;
  for (const auto& lease : leases.all) lives[NumberOf(lease.name)] = lease.boot;
  return lives;
}

absl::StatusOr<std::map<int, std::vector<std::string>>> Fleet::Placement(int asked) const {
  RK_ASSIGN_OR_RETURN(const proto::admin::ListReply list, admin(asked).List());
  std::map<int, std::vector<std::string>> placement;
  for (const proto::admin::DungeonReply& dungeon : list.dungeons())
    placement[dungeon.running() ? NumberOf(dungeon.node()) : -1].push_back(dungeon.name());
  return placement;
}

absl::Status Fleet::Place(const std::string& dungeon, int node) const {
  return Await(
      fmt::format("{} to move to node {}", dungeon, NameOf(node)),
      [&] { return admin(node).Migrate(dungeon, NameOf(node)); }, options_.patience);
}

absl::Status Fleet::Deal(int dungeons, int nodes) const {
  for (int i = 0; i < dungeons; ++i) RK_RETURN_IF_ERROR(Place(fmt::format("d{}", i), i % nodes));
  return absl::OkStatus();
}

absl::Status Fleet::AwaitRunning(const std::vector<std::string>& dungeons,
                                 std::optional<int> lost) const {
  const int asked = lost == 0 ? 1 : 0;
  size_t answered = 0;
  const auto all_run = [&]() -> absl::Status {
    for (int node = 0; node < size(); ++node) {
      const std::optional<int> end = process(node).Ended();
      if (end && node != lost) return GiveUp(HowItEnded(node, *end));
    }
    RK_ASSIGN_OR_RETURN(const auto placement, Placement(asked));
    for (const auto& [node, names] : placement) {
      if (node < 0 || node == lost) return Unavailable("{} has no node that lives", names.front());
    }
    for (; answered < dungeons.size(); ++answered)
      RK_RETURN_IF_ERROR(admin(asked).Touch(dungeons[answered]));
    return absl::OkStatus();
  };
  return Await("all dungeons to run", all_run, options_.patience);
}

absl::StatusOr<double> Fleet::Sum(Counter counter) const {
  RK_ASSIGN_OR_RETURN(const proto::admin::ListReply list, admin(0).List());
  uint64_t sum = 0;
  for (const proto::admin::DungeonReply& dungeon : list.dungeons()) sum += (dungeon.*counter)();
  return static_cast<double>(sum);
}

absl::StatusOr<double> Fleet::RateOf(Counter counter, double seconds) const {
  RK_ASSIGN_OR_RETURN(const double before, Sum(counter));
  const Stopwatch watch;
  RK_RETURN_IF_ERROR(Rest(seconds));
  double after = 0;
  RK_RETURN_IF_ERROR(Await("the dungeons to get on", [&]() -> absl::Status {
    RK_ASSIGN_OR_RETURN(after, Sum(counter));
    return after > before ? absl::OkStatus() : Unavailable("they stand still");
  }));
  return (after - before) / watch.seconds();
}

absl::StatusOr<std::vector<ObjectId>> Fleet::SavedIds() const {
  std::vector<ObjectId> ids;
  const auto audit = [&]() -> absl::Status {
    RK_ASSIGN_OR_RETURN(auto cut, database_->OpenCut(std::nullopt));
    RK_ASSIGN_OR_RETURN(const SavedRealm saved, SavedRealm::Open(std::move(cut)));
    RK_ASSIGN_OR_RETURN(ids, trial::SavedIds(saved));
    return absl::OkStatus();
  };
  RK_RETURN_IF_ERROR(Await("a cut of the database", audit, options_.patience));
  return ids;
}

absl::Status Fleet::Audit(const std::vector<ObjectId>& expected) const {
  RK_ASSIGN_OR_RETURN(const std::vector<ObjectId> found, SavedIds());
  return trial::CompareIds(expected, found);
}

absl::StatusOr<std::map<ObjectId, Fleet::Fields>> Fleet::SavedFields(
    const std::string& property) const {
  RK_RETURN_IF_ERROR(admin(0).Save());
  RK_ASSIGN_OR_RETURN(const std::string dump, Child::Run({"realmctl", "-w", WorldOf(0), "dump"},
                                                         folder_.path() / "dump.log", {}));
  std::map<ObjectId, Fields> found;
  std::istringstream lines(dump);
  for (std::string line; std::getline(lines, line);) {
    if (line.find('"' + property + '"') == line.npos) continue;
    const nlohmann::json object = nlohmann::json::parse(line);
    Fields& fields = found[ObjectId::Parse(object.at("id").get<std::string>()).value()];
    for (const auto& field : object.at("properties").at(property).items()) {
      if (field.value().is_number()) fields[field.key()] = field.value().get<int64_t>();
    }
  }
  return found;
}

}  // namespace realmkeep::load

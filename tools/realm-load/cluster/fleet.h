#pragma once

#include <absl/status/statusor.h>

#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/ids.h"
#include "realm/cluster/database.h"
#include "realm/trial/rig.h"
#include "tools/realm-load/child.h"
#include "tools/realm-load/cluster/admin.h"
#include "tools/realm-load/cluster/await.h"
#include "tools/realm-load/cluster/postgres.h"
#include "tools/realm-load/cluster/switchboard.h"

namespace realmkeep::load {

// The real nodes of one realm, each with its own copy of the world. They are numbered from 0, and
// called a, b and c. All end with the object, which only the main thread may use.
class Fleet {
 public:
  struct Options {
    int nodes = 3;
    // If not, dungeons stay where they are put.
    bool rebalances = false;
    bool has_players = false;
    // Whether they reach each other and the database through the switchboard.
    bool is_relayed = false;
    // If any, one for each node.
    std::vector<int> cores;
    Patience patience;
  };

  using Author = std::function<absl::Status(const std::filesystem::path& world)>;
  using Trial = std::function<absl::Status(Fleet&)>;

  // At the switchboard, where the other parties are the nodes.
  static constexpr int kDatabase = -1;

  // Has `author` write a world, starts the nodes on it in turn, and runs the trial. A failure
  // quotes their logs. What the world says of listening, a bridge or a cluster is left out.
  static absl::Status Run(const DatabaseAddress& database, const Options& options,
                          const Author& author, const Trial& trial);
  // The same, on a PostgreSQL of its own.
  static absl::Status Run(const Options& options, const Author& author, const Trial& trial);

  static std::string NameOf(int node) { return {static_cast<char>('a' + node)}; }
  int size() const { return options_.nodes; }
  Child& process(int node) const { return *nodes_[node].process; }
  AdminLine admin(int node) const { return AdminLine(WorldOf(node)); }
  Switchboard& switchboard() { return switchboard_; }
  // For players; they stay the same through a restart.
  std::vector<std::string> Urls() const;
  // How long the first node took to found the realm.
  double boot_seconds() const { return boot_seconds_; }

  // Returns once it is ready.
  absl::Status Start(int node);
  absl::Status AwaitExit(int node, int code);
  // Fails if any has ended.
  absl::Status CheckAlive() const;

  // The boot number of each node that is not fenced, as the database has it.
  absl::StatusOr<std::map<int, uint32_t>> Lives() const;

  // The dungeons that should be running, by node. Those that have none are under -1.
  absl::StatusOr<std::map<int, std::vector<std::string>>> Placement(int asked) const;
  absl::Status Place(const std::string& dungeon, int node) const;
  // Deals out the dungeons d0, d1 and so on to the first `nodes` nodes.
  absl::Status Deal(int dungeons, int nodes) const;

  // Until every dungeon is on a node other than `lost`, and each of `dungeons` has answered.
  absl::Status AwaitRunning(const std::vector<std::string>& dungeons,
                            std::optional<int> lost) const;

  // How fast one count of `list` rises, over all dungeons, in a spell of that length. The spell
  // goes on until it has risen.
  using Counter = uint64_t (proto::admin::DungeonReply::*)() const;
  absl::StatusOr<double> RateOf(Counter counter, double seconds) const;

  // Every id in one cut of the database, which must pass the audit; sorted.
  absl::StatusOr<std::vector<ObjectId>> SavedIds() const;
  // Fails unless that has just these.
  absl::Status Audit(const std::vector<ObjectId>& expected) const;

  // Saves, and returns the whole-number fields of that property, for each object that has it.
  using Fields = std::map<std::string, int64_t>;
  absl::StatusOr<std::map<ObjectId, Fields>> SavedFields(const std::string& property) const;

 private:
  struct Node {
    ReservedPort peers;
    ReservedPort http;
    std::unique_ptr<Child> process;
  };

  Fleet(const Options& options, std::shared_ptr<cluster::Database> database)
      : options_(options), database_(std::move(database)), nodes_(options.nodes) {}

  absl::Status Configure(int node, DatabaseAddress database);
  absl::Status Launch(const DatabaseAddress& database, const Author& author);
  absl::StatusOr<double> Sum(Counter counter) const;
  std::filesystem::path WorldOf(int node) const { return folder_.path() / NameOf(node); }
  std::filesystem::path LogOf(int node) const { return folder_.path() / (NameOf(node) + ".log"); }

  const Options options_;
  const std::shared_ptr<cluster::Database> database_;
  const trial::ScratchFolder folder_;
  Switchboard switchboard_;
  std::vector<Node> nodes_;
  double boot_seconds_ = 0;
};

}  // namespace realmkeep::load

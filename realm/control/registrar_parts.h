#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "base/memory_budget.h"
#include "dungeon/schema/plan.h"
#include "proto/commit.pb.h"
#include "realm/control/realm_state.h"
#include "realm/directory/directory_editor.h"
#include "realm/store/journal.h"
#include "realm/telemetry/telemetry.h"
#include "task/post/post_office.h"

namespace realmkeep {

// A dungeon that has a thread, but takes no turn yet. So all that can fail is over before anything
// is journalled.
class HeldDungeon {
 public:
  virtual const std::shared_ptr<Port>& port() const = 0;
  virtual const std::shared_ptr<Gauges>& gauges() const = 0;

  // For a new one. Gives its first commit its place, together with `creation`. It needs a plan that
  // CheckPlan has passed.
  virtual void Build(const DungeonPlan& plan, const proto::RealmCommit& creation) = 0;

  // From then on it is reached only through its port.
  virtual void Release() = 0;

 protected:
  ~HeldDungeon() = default;
};

// What a world's scripts and prototypes come to.
struct CatalogReading {
  std::shared_ptr<const Catalog> catalog;
  std::vector<std::string> warnings;
  // In a cluster: all that another node needs to compile the same catalog.
  std::string sources;
};

// Reads a dungeon file. NotFound if there is none of that name.
using PlanReader =
    std::function<absl::StatusOr<DungeonPlan>(const RealmState&, const std::string& name)>;

// Reads the catalog that is to follow `present`. Invalid if the files have mistakes.
using CatalogReader =
    std::function<absl::StatusOr<CatalogReading>(const RealmState&, const proto::Catalog& present)>;

class Links;
struct LinksHost;

// What the registrar is handed by the node that it runs on.
struct RegistrarParts {
  RealmState& realm;
  const Clock& clock;
  // When the realm's clock read zero.
  Time realm_zero;
  Store& store;
  Journal& journal;
  Telemetry& telemetry;
  const MemoryBudget& memory;
  // For reading all of a save.
  int threads;
  PostOffice::Room post_room;
  // `saved` is null for a new dungeon.
  std::function<absl::StatusOr<HeldDungeon*>(const proto::DungeonRecord&,
                                             const proto::Commit* saved)>
      hold_dungeon;
  // Either may be null, for a realm with no files.
  PlanReader read_plan;
  CatalogReader read_catalog;
  std::function<std::unique_ptr<Links>(const LinksHost&)> make_links;

  // In a cluster, that of its stay on this node.
  uint64_t epoch = 0;

  // Its rows go into the registrar's next commit.
  std::shared_ptr<DirectoryEditor> directory = std::make_shared<DirectoryEditor>(*realm.directory);
  // Set as it moves to another node. Callbacks that outlive it have a copy.
  std::shared_ptr<std::atomic<bool>> has_left = std::make_shared<std::atomic<bool>>(false);
};

}  // namespace realmkeep

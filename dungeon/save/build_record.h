#pragma once

// What a dungeon remembers of the file that it was built from.

#include <absl/container/flat_hash_set.h>
#include <absl/status/statusor.h>

#include "dungeon/schema/catalog.h"
#include "proto/commit.pb.h"

namespace realmkeep {

// The specs and rows of a plan that CheckPlan has passed, as yet without births. The rows are its
// placements, and then those of its cells that have properties.
void DescribePlan(const Catalog& catalog, const DungeonPlan& plan, proto::Build& build);

// Notes the id of the build's next object; nil if that was left out.
void AddBirth(ObjectId id, proto::Build& build);

// The id of the object `authored`, whose birth is the one at `index`; nil if it was left out.
ObjectId IdAtBirth(DungeonId dungeon, const proto::Build& build, int index,
                   const proto::Object& authored);

// The build of a folded commit, checked and in the present form.
absl::StatusOr<proto::Build> ReadBuild(const Catalog& catalog, const proto::Commit& saved);

// Tells a dungeon's own objects from its visitors.
class Natives {
 public:
  Natives(DungeonId dungeon, const proto::Build& build);

  // Whether the dungeon has minted or built it.
  bool Has(ObjectId id) const { return id.birthplace() == dungeon_ || authored_.contains(id); }

 private:
  DungeonId dungeon_;
  absl::flat_hash_set<ObjectId> authored_;
};

}  // namespace realmkeep

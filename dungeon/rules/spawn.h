#pragma once

// New objects: spawned from a prototype, or built from a plan.

#include <string_view>
#include <vector>

#include "dungeon/core.h"
#include "dungeon/schema/plan.h"

namespace realmkeep {

namespace proto {
class Build;
}

// Makes `count` instances, or refuses and makes none. Returns their slots; by then a handler may
// have removed some.
absl::StatusOr<std::vector<Slot>> SpawnObjects(DungeonCore& core, std::string_view prototype,
                                               const Place& place, size_t count);
// Makes one, with overrides.
absl::StatusOr<GameObject> SpawnPatched(DungeonCore& core, std::string_view prototype,
                                        std::vector<Patch> patches, const Place& place);

// Makes one with an id that the realm has minted, and that no object has.
absl::StatusOr<GameObject> SpawnWithId(DungeonCore& core, std::string_view prototype, ObjectId id,
                                       Position at);

// Whether a plan can be built with this catalog, and loaded again once it is saved.
absl::Status CheckPlan(const Catalog& catalog, const DungeonPlan& plan);

// Fills an empty dungeon from a plan that CheckPlan has passed, and says in `record` what it built.
// An object whose authored id exists already is skipped, with its contents.
void BuildDungeon(DungeonCore& core, const DungeonPlan& plan, proto::Build& record);

// The object that bears a cell's properties, made if need be.
Slot CellObjectAt(DungeonCore& core, Position cell);

}  // namespace realmkeep

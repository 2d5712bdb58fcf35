#include "dungeon/spawn.h"

#include <absl/container/flat_hash_set.h>

#include <algorithm>

#include "base/limits.h"
#include "dungeon/lifetime.h"
#include "dungeon/movement.h"
#include "proto/commit.pb.h"

namespace realmkeep {
namespace {

const std::vector<ObjectSpec>& ContentsOf(const ObjectSpec& spec, const Prototype& prototype) {
  return spec.contents ? *spec.contents : prototype.contents;
}

struct Size {
  size_t objects = 0;
  int height = 0;
};

// Adds what `spec` makes to `size`. It gives up at a limit, so it ends even if contents loop.
absl::Status Measure(const Catalog& catalog, const ObjectSpec& spec, int depth, Size& size) {
  RK_ASSIGN_OR_RETURN(const Prototype* prototype, catalog.Find(spec.prototype));
  size.height = std::max(size.height, depth);
  if (depth > limits::kMaxContainmentDepth) {
    return Refused("\"{}\" nests deeper than the limit of {}", spec.prototype,
                   limits::kMaxContainmentDepth);
  }
  if (++size.objects > limits::kMaxObjectsPerSpawn) {
    return Refused("with \"{}\", one object's contents pass the limit of {}", spec.prototype,
                   limits::kMaxObjectsPerSpawn);
  }
  for (const ObjectSpec& item : ContentsOf(spec, *prototype)) {
    RK_RETURN_IF_ERROR(Measure(catalog, item, depth + 1, size));
  }
  return absl::OkStatus();
}

absl::StatusOr<size_t> CountObjects(const Catalog& catalog, const DungeonPlan& plan) {
  std::vector<Size> sizes(plan.specs.size());
  for (size_t i = 0; i < sizes.size(); ++i) {
    RK_RETURN_IF_ERROR(Measure(catalog, plan.specs[i], 0, sizes[i]));
  }
  size_t objects = plan.cells.size();
  for (const DungeonPlan::Placement& placement : plan.placements) {
    objects += sizes[placement.spec].objects;
  }
  return objects;
}

absl::Status CheckPosition(Position at) { return Position::Checked(at.x, at.y, at.z).status(); }

absl::Status CheckPatches(const std::vector<Patch>& patches) {
  for (const Patch& patch : patches) {
    if (patch.Over("") == nullptr) return Invalid("that is no state of {}", patch.type->name);
  }
  return absl::OkStatus();
}

// For a measured spec.
absl::Status CheckSpec(const ObjectSpec& spec) {
  if (spec.id.minted()) return Invalid("only the realm may give the id {}", spec.id.ToString());
  RK_RETURN_IF_ERROR(CheckPatches(spec.patches));
  if (!spec.contents) return absl::OkStatus();
  for (const ObjectSpec& item : *spec.contents) RK_RETURN_IF_ERROR(CheckSpec(item));
  return absl::OkStatus();
}

absl::Status CheckLayout(const DungeonPlan& plan) {
  if (const std::optional<Bounds>& bounds = plan.bounds) {
    RK_RETURN_IF_ERROR(CheckPosition({bounds->west, bounds->north}));
    RK_RETURN_IF_ERROR(CheckPosition({bounds->east, bounds->south}));
    if (bounds->west > bounds->east || bounds->north > bounds->south) {
      return Invalid("the bounds {} hold no cell", bounds->ToString());
    }
  }
  for (const auto& [spec, at] : plan.placements) {
    if (spec >= plan.specs.size()) return Invalid("the plan has no spec number {}", spec);
    RK_RETURN_IF_ERROR(CheckPosition(at));
  }
  absl::flat_hash_set<Position> cells;
  for (const auto& [at, patches] : plan.cells) {
    RK_RETURN_IF_ERROR(CheckPosition(at));
    RK_RETURN_IF_ERROR(CheckPatches(patches));
    if (!cells.insert(at).second) return Invalid("the cell {} is described twice", at.ToString());
  }
  return absl::OkStatus();
}

std::unique_ptr<OwnState> OwnStateFor(const Prototype& prototype,
                                      const std::vector<Patch>& patches) {
  if (patches.empty()) return nullptr;
  auto own = std::make_unique<OwnState>(prototype);
  for (const Patch& patch : patches) {
    own->Exchange(*patch.type, PatchedProperty(prototype, patch).value());
  }
  return own;
}

// Makes a measured spec, without events, and lists the new objects in `made`.
void Make(DungeonCore& core, const ObjectSpec& spec, const Prototype& prototype, Location location,
          std::vector<Slot>& made) {
  if (spec.id && !core.border.Claim(spec.id)) return;
  const Slot slot = core.funnel.Create(
      {spec.id ? spec.id : core.Mint(), prototype.number, OwnStateFor(prototype, spec.patches)},
      location);
  made.push_back(slot);
  for (const ObjectSpec& item : ContentsOf(spec, prototype)) {
    Make(core, item, **core.catalog->Find(item.prototype), {.parent = slot}, made);
  }
}

void RecordSpec(const Catalog& catalog, const ObjectSpec& spec, std::optional<int> parent,
                proto::Build::Spec& record) {
  const int index = record.objects_size();
  proto::Object& object = *record.add_objects();
  object.set_prototype((*catalog.Find(spec.prototype))->number);
  if (parent) object.set_parent(*parent);
  if (spec.id) {
    object.set_id_high(spec.id.high);
    object.set_id_low(spec.id.low);
  }
  for (const Patch& patch : spec.patches) patch.ToProto(*object.add_patches());
  if (!spec.contents) return;
  for (const ObjectSpec& item : *spec.contents) RecordSpec(catalog, item, index, record);
}

void RecordRow(int spec, Position at, uint64_t serial, proto::Build& record) {
  record.add_spec(spec);
  record.add_x(at.x);
  record.add_y(at.y);
  record.add_z(at.z);
  record.add_serial(serial);
}

}  // namespace

absl::StatusOr<std::vector<Slot>> SpawnObjects(DungeonCore& core, std::string_view prototype,
                                               const Place& place, size_t count) {
  const ObjectSpec spec{.prototype = std::string(prototype)};
  Size size;
  RK_RETURN_IF_ERROR(Measure(*core.catalog, spec, 0, size));
  if (count > limits::kMaxObjectsPerSpawn / size.objects) {
    return Refused("{} times \"{}\" is past the limit of {} objects in one spawn", count, prototype,
                   limits::kMaxObjectsPerSpawn);
  }
  if (core.table.live_count() + count * size.objects > limits::kMaxObjectsPerDungeon) {
    return Refused("{} would pass the limit of {} objects in one dungeon", core.name(),
                   limits::kMaxObjectsPerDungeon);
  }
  Location location;
  if (const MoveResult located = Locate(core, place, size.height, location); !located) {
    const std::string where =
        place.is_cell() ? place.position().ToString() : place.holder().id().ToString();
    return Within(fmt::format("\"{}\" cannot go to {}", prototype, where), located.ToStatus());
  }

  const Prototype& resolved = **core.catalog->Find(prototype);
  std::vector<Slot> roots, made;
  for (size_t i = 0; i < count; ++i) {
    const size_t root = made.size();
    Make(core, spec, resolved, location, made);
    roots.push_back(made[root]);
  }
  RaiseAdded(core, made);
  return roots;
}

absl::Status CheckPlan(const Catalog& catalog, const DungeonPlan& plan) {
  RK_RETURN_IF_ERROR(CheckLayout(plan));
  RK_ASSIGN_OR_RETURN(const size_t objects, CountObjects(catalog, plan));
  if (objects > limits::kMaxObjectsPerDungeon) {
    return Refused("{} objects are past the limit of {} in one dungeon", objects,
                   limits::kMaxObjectsPerDungeon);
  }
  for (const ObjectSpec& spec : plan.specs) RK_RETURN_IF_ERROR(CheckSpec(spec));
  return absl::OkStatus();
}

void BuildDungeon(DungeonCore& core, const DungeonPlan& plan, proto::Build& record) {
  const Catalog& catalog = *core.catalog;
  core.saved_bounds = plan.bounds;
  core.table.Reserve(CountObjects(catalog, plan).value());
  record.set_boot(core.identity.boot);

  std::vector<const Prototype*> prototypes;
  for (const ObjectSpec& spec : plan.specs) {
    prototypes.push_back(*catalog.Find(spec.prototype));
    RecordSpec(catalog, spec, std::nullopt, *record.add_specs());
  }
  std::vector<Slot> made;
  for (const auto& [spec, at] : plan.placements) {
    RecordRow(static_cast<int>(spec), at, core.next_serial, record);
    Make(core, plan.specs[spec], *prototypes[spec], {.at = at}, made);
  }
  for (const auto& [at, patches] : plan.cells) {
    ObjectSpec spec{.patches = patches};
    std::erase_if(spec.patches, [](const Patch& patch) { return patch.removed; });
    if (spec.patches.empty()) continue;
    RecordRow(record.specs_size(), at, core.next_serial, record);
    RecordSpec(catalog, spec, std::nullopt, *record.add_specs());
    record.mutable_specs()->rbegin()->mutable_objects(0)->set_cell(true);
    made.push_back(core.funnel.Create(
        {.id = core.Mint(), .own = OwnStateFor(catalog[0], spec.patches), .is_cell = true},
        {.at = at}));
  }
  RaiseAdded(core, made);
}

Slot CellObjectAt(DungeonCore& core, Position cell) {
  Slot slot = core.tree.CellObject(cell);
  if (slot == kNoSlot) {
    slot = core.funnel.Create({.id = core.Mint(), .is_cell = true}, {.at = cell});
    core.idle_cells.push_back(slot);
  }
  return slot;
}

}  // namespace realmkeep

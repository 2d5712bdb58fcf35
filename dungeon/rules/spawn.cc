#include "dungeon/rules/spawn.h"

#include <absl/container/flat_hash_set.h>

#include <algorithm>
#include <span>
#include <utility>

#include "base/limits.h"
#include "dungeon/border/chronicle.h"
#include "dungeon/objects/character.h"
#include "dungeon/objects/weight.h"
#include "dungeon/rules/lifetime.h"
#include "dungeon/rules/movement.h"
#include "dungeon/save/build_record.h"
#include "dungeon/save/environment_codec.h"
#include "dungeon/save/object_codec.h"

namespace realmkeep {
namespace {

const std::vector<ObjectSpec>& ContentsOf(const ObjectSpec& spec, const Prototype& prototype) {
  return spec.contents ? *spec.contents : prototype.contents;
}

struct Size {
  size_t objects = 0;
  // Of the fields that are set over those of prototypes.
  size_t state_bytes = 0;
  int height = 0;
};

// Adds what `spec` makes to `size`. It gives up at a limit, so it ends even if contents loop.
absl::Status Measure(const Catalog& catalog, const ObjectSpec& spec, int depth, Size& size) {
  RK_ASSIGN_OR_RETURN(const Prototype* prototype, catalog.Find(spec.prototype));
  size.height = std::max(size.height, depth);
  size.state_bytes += StateBytesOf(spec.patches);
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

absl::StatusOr<Size> MeasurePlan(const Catalog& catalog, const DungeonPlan& plan) {
  std::vector<Size> sizes(plan.specs.size());
  for (size_t i = 0; i < sizes.size(); ++i) {
    RK_RETURN_IF_ERROR(Measure(catalog, plan.specs[i], 0, sizes[i]));
  }
  Size total{.objects = plan.cells.size()};
  for (const DungeonPlan::Cell& cell : plan.cells) total.state_bytes += StateBytesOf(cell.patches);
  for (const DungeonPlan::Placement& placement : plan.placements) {
    total.objects += sizes[placement.spec].objects;
    total.state_bytes += sizes[placement.spec].state_bytes;
  }
  return total;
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

OwnStatePtr OwnStateFor(const Prototype& prototype, const std::vector<Patch>& patches) {
  if (patches.empty()) return {};
  OwnStatePtr own(prototype);
  for (const Patch& patch : patches) {
    own.Mutable().Exchange(*patch.type, PatchedProperty(prototype, patch).value());
  }
  return own;
}

// Makes a measured spec, without events, and lists the new objects in `made`.
void Make(DungeonCore& core, const ObjectSpec& spec, const Prototype& prototype, OwnStatePtr own,
          Location location, std::vector<Slot>& made) {
  // A minted id that is given comes from the realm, which has seen to it that it is free.
  if (spec.id && !spec.id.minted() && !core.border.Claim(spec.id)) return;
  const Slot slot = core.funnel.Create(
      {spec.id ? spec.id : core.Mint(), prototype.number, std::move(own)}, location);
  made.push_back(slot);
  for (const ObjectSpec& item : ContentsOf(spec, prototype)) {
    const Prototype& kind = **core.catalog->Find(item.prototype);
    Make(core, item, kind, OwnStateFor(kind, item.patches), {.parent = slot}, made);
  }
}

// Notes which objects of the build's row are those in `made`, which lacks the ones left out.
void NoteBirths(const DungeonCore& core, int row, std::span<const Slot> made,
                proto::Build& record) {
  const auto& objects = record.specs(static_cast<int>(record.spec(row))).objects();
  absl::InlinedVector<bool, 16> born;
  for (const proto::Object& object : objects) {
    const ObjectId next = made.empty() ? ObjectId() : core.table.id(made.front());
    const bool has_holder = !object.has_parent() || born[object.parent()];
    born.push_back(has_holder && (!IdOf(object) || IdOf(object) == next));
    AddBirth(born.back() ? next : ObjectId(), record);
    if (born.back()) made = made.subspan(1);
  }
}

absl::StatusOr<std::vector<Slot>> Spawn(DungeonCore& core, const ObjectSpec& spec,
                                        const Place& place, size_t count) {
  const std::string& prototype = spec.prototype;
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

  // A character is made whatever it takes, or nobody new could play.
  if (!IsCharacter(spec.id))
    RK_RETURN_IF_ERROR(core.border.TakeMemory(count * size.objects * kBytesPerObject));

  const Prototype& resolved = **core.catalog->Find(prototype);
  std::vector<Slot> roots, made;
  for (size_t i = 0; i < count; ++i) {
    const size_t root = made.size();
    Make(core, spec, resolved, OwnStateFor(resolved, spec.patches), location, made);
    if (made.empty()) return Refused("there is an object {} already", spec.id.ToString());
    roots.push_back(made[root]);
  }
  ChronicleBirths(core, roots);
  RaiseAdded(core, made);
  return roots;
}

}  // namespace

absl::StatusOr<std::vector<Slot>> SpawnObjects(DungeonCore& core, std::string_view prototype,
                                               const Place& place, size_t count) {
  return Spawn(core, {.prototype = std::string(prototype)}, place, count);
}

absl::StatusOr<GameObject> SpawnPatched(DungeonCore& core, std::string_view prototype,
                                        std::vector<Patch> patches, const Place& place) {
  const ObjectSpec spec{.prototype = std::string(prototype), .patches = std::move(patches)};
  RK_ASSIGN_OR_RETURN(const std::vector<Slot> roots, Spawn(core, spec, place, 1));
  return core.Handle(roots.front());
}

absl::StatusOr<GameObject> SpawnWithId(DungeonCore& core, std::string_view prototype, ObjectId id,
                                       Position at) {
  RK_ASSIGN_OR_RETURN(const std::vector<Slot> roots,
                      Spawn(core, {std::string(prototype), id}, at, 1));
  return core.Handle(roots.front());
}

absl::Status CheckPlan(const Catalog& catalog, const DungeonPlan& plan) {
  RK_RETURN_IF_ERROR(CheckLayout(plan));
  RK_ASSIGN_OR_RETURN(const Size size, MeasurePlan(catalog, plan));
  if (size.objects > limits::kMaxObjectsPerDungeon) {
    return Refused("{} objects are past the limit of {} in one dungeon", size.objects,
                   limits::kMaxObjectsPerDungeon);
  }
  if (size.state_bytes > limits::kMaxPlanStateBytes) {
    return Refused(
        "its objects set {} MB of fields, which is past the limit of {} MB in one dungeon; objects "
        "share what their prototype sets",
        size.state_bytes / 1'000'000, limits::kMaxPlanStateBytes / 1'000'000);
  }
  for (const ObjectSpec& spec : plan.specs) RK_RETURN_IF_ERROR(CheckSpec(spec));
  return absl::OkStatus();
}

void BuildDungeon(DungeonCore& core, const DungeonPlan& plan, proto::Build& record) {
  const Catalog& catalog = *core.catalog;
  core.saved_bounds = plan.bounds;
  core.saved_title = plan.title;
  core.SetEnvironment(EnvironmentOf(catalog, plan));
  core.table.Reserve(MeasurePlan(catalog, plan).value().objects);
  DescribePlan(catalog, plan, record);

  std::vector<const Prototype*> prototypes;
  std::vector<OwnStatePtr> states;
  for (const ObjectSpec& spec : plan.specs) {
    prototypes.push_back(*catalog.Find(spec.prototype));
    states.push_back(OwnStateFor(*prototypes.back(), spec.patches));
  }
  std::vector<Slot> made;
  int row = 0;
  for (const auto& [spec, at] : plan.placements) {
    const size_t first = made.size();
    Make(core, plan.specs[spec], *prototypes[spec], states[spec].Share(), {.at = at}, made);
    NoteBirths(core, row++, std::span(made).subspan(first), record);
  }
  states.clear();
  for (auto [at, patches] : plan.cells) {
    std::erase_if(patches, [](const Patch& patch) { return patch.removed; });
    if (patches.empty()) continue;
    const ObjectId id = core.Mint();
    AddBirth(id, record);
    made.push_back(core.funnel.Create(
        {.id = id, .own = OwnStateFor(catalog[0], patches), .is_cell = true}, {.at = at}));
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

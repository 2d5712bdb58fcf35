#include "dungeon/save/build_record.h"

#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

#include "base/limits.h"
#include "base/status.h"
#include "dungeon/save/object_codec.h"

namespace realmkeep {
namespace {

using Spec = proto::Build::Spec;

// All that an authored id's birth says is that there was one.
constexpr uint32_t kSomeBoot = 1;

// These undo ObjectId::Mint.
constexpr uint32_t BootOf(ObjectId id) {
  return (id.high >> 16 & 0xFFFF) << 12 | (id.high & 0xFFF);
}
constexpr uint64_t SerialOf(ObjectId id) { return id.low << 16 >> 16; }
static_assert(BootOf(ObjectId::Mint(DungeonId{7}, 0xABCDEF1, 9)) == 0xABCDEF1);
static_assert(SerialOf(ObjectId::Mint(DungeonId{7}, 1, 0xFEDCBA987654)) == 0xFEDCBA987654);

void Describe(const Catalog& catalog, const ObjectSpec& authored, std::optional<int> parent,
              Spec& spec) {
  const Prototype& prototype = **catalog.Find(authored.prototype);
  const int index = spec.objects_size();
  proto::Object& object = *spec.add_objects();
  object.set_prototype(prototype.number);
  if (parent) object.set_parent(*parent);
  if (authored.id) {
    object.set_id_high(authored.id.high);
    object.set_id_low(authored.id.low);
  }
  for (const Patch& patch : authored.patches) patch.ToProto(*object.add_patches());
  if (authored.contents) spec.add_listing(index);
  for (const ObjectSpec& item : authored.contents ? *authored.contents : prototype.contents) {
    Describe(catalog, item, index, spec);
  }
}

void AddRow(int spec, Position at, proto::Build& build) {
  build.add_spec(spec);
  build.add_x(at.x);
  build.add_y(at.y);
  build.add_z(at.z);
}

// Whether it is a tree, listed depth first, of what the catalog knows.
bool IsSound(const Catalog& catalog, const Spec& spec) {
  std::vector<uint32_t> holders;
  for (int index = 0; index < spec.objects_size(); ++index) {
    const proto::Object& object = spec.objects(index);
    while (!holders.empty() && holders.back() != object.parent()) holders.pop_back();
    const bool placed = index == 0 ? !object.has_parent() : object.has_parent() && !holders.empty();
    const auto is_known = [&](const proto::Patch& patch) {
      return catalog.types().FindByNumber(patch.type()) != nullptr;
    };
    if (!placed || std::ssize(holders) > limits::kMaxContainmentDepth ||
        object.prototype() >= catalog.size() || !std::ranges::all_of(object.patches(), is_known)) {
      return false;
    }
    holders.push_back(index);
  }
  return !spec.objects().empty();
}

bool HasSoundRows(const Catalog& catalog, const proto::Build& build) {
  const int rows = build.spec_size();
  const auto specs = static_cast<uint32_t>(build.specs_size());
  return build.x_size() == rows && build.y_size() == rows && build.z_size() == rows &&
         (!build.has_boot() || build.serial_size() == rows) &&
         std::ranges::all_of(build.spec(), [&](uint32_t spec) { return spec < specs; }) &&
         std::ranges::all_of(build.specs(), [&](auto& spec) { return IsSound(catalog, spec); });
}

// Adds to a spec of an earlier release what its prototypes would bring today.
Spec WithInheritedContents(const Catalog& catalog, const Spec& early) {
  Spec spec;
  std::vector<int> moved_to;
  for (int index = 0; index < early.objects_size(); ++index) {
    const int here = moved_to.emplace_back(spec.objects_size());
    proto::Object& object = *spec.add_objects() = early.objects(index);
    if (object.has_parent()) object.set_parent(moved_to[object.parent()]);
    if (index + 1 < early.objects_size() &&
        std::cmp_equal(early.objects(index + 1).parent(), index)) {
      spec.add_listing(here);
      continue;
    }
    for (const ObjectSpec& item : catalog[object.prototype()].contents) {
      Describe(catalog, item, here, spec);
    }
  }
  return spec;
}

// Where a row took other than the expected number of serials, nobody can say which of its contents
// took which. They count as left out, so that a rebuild neither touches nor doubles them.
void Modernize(const Catalog& catalog, proto::Build& build) {
  const auto is_minted = [](const proto::Object& object) { return !IdOf(object); };
  for (Spec& spec : *build.mutable_specs()) spec = WithInheritedContents(catalog, spec);
  for (int row = 0; row < build.spec_size(); ++row) {
    const auto& objects = build.specs(static_cast<int>(build.spec(row))).objects();
    uint64_t serial = build.serial(row);
    const bool is_last = row + 1 == build.spec_size();
    const uint64_t expected = std::ranges::count_if(objects, is_minted);
    const bool certain = is_last || build.serial(row + 1) - serial == expected;
    for (const proto::Object& object : objects) {
      const bool known = certain || !object.has_parent() || !is_minted(object);
      build.add_birth_boot(known ? build.boot() : 0);
      build.add_birth_serial(known && is_minted(object) ? serial++ : 0);
    }
  }
  build.clear_boot();
  build.clear_serial();
}

}  // namespace

void DescribePlan(const Catalog& catalog, const DungeonPlan& plan, proto::Build& build) {
  std::vector<std::optional<int>> described(plan.specs.size());
  for (const auto& [spec, at] : plan.placements) {
    std::optional<int>& index = described[spec];
    if (!index) {
      index = build.specs_size();
      Describe(catalog, plan.specs[spec], std::nullopt, *build.add_specs());
    }
    AddRow(*index, at, build);
  }
  for (const auto& [at, patches] : plan.cells) {
    ObjectSpec cell{.patches = patches};
    std::erase_if(cell.patches, [](const Patch& patch) { return patch.removed; });
    if (cell.patches.empty()) continue;
    AddRow(build.specs_size(), at, build);
    Spec& spec = *build.add_specs();
    Describe(catalog, cell, std::nullopt, spec);
    spec.mutable_objects(0)->set_cell(true);
  }
}

void AddBirth(ObjectId id, proto::Build& build) {
  build.add_birth_boot(id.minted() ? BootOf(id) : id ? kSomeBoot : 0);
  build.add_birth_serial(id.minted() ? SerialOf(id) : 0);
}

ObjectId IdAtBirth(DungeonId dungeon, const proto::Build& build, int index,
                   const proto::Object& authored) {
  if (build.birth_boot(index) == 0) return {};
  if (const ObjectId id = IdOf(authored)) return id;
  return ObjectId::Mint(dungeon, build.birth_boot(index), build.birth_serial(index));
}

absl::StatusOr<proto::Build> ReadBuild(const Catalog& catalog, const proto::Commit& saved) {
  const auto damaged = [] { return Damaged("its record of what it built makes no sense"); };
  proto::Build build;
  if (saved.builds().empty()) return build;
  if (!build.ParseFromString(*saved.builds().rbegin()) || !HasSoundRows(catalog, build)) {
    return damaged();
  }
  if (build.has_boot()) Modernize(catalog, build);
  int64_t objects = 0;
  for (const uint32_t spec : build.spec()) {
    objects += build.specs(static_cast<int>(spec)).objects_size();
  }
  if (build.birth_boot_size() != objects || build.birth_serial_size() != objects) return damaged();
  return build;
}

Natives::Natives(DungeonId dungeon, const proto::Build& build) : dungeon_(dungeon) {
  int birth = 0;
  for (const uint32_t spec : build.spec()) {
    for (const proto::Object& object : build.specs(static_cast<int>(spec)).objects()) {
      const ObjectId id = IdAtBirth(dungeon, build, birth++, object);
      if (id && !id.minted()) authored_.insert(id);
    }
  }
}

}  // namespace realmkeep

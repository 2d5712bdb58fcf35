#include "dungeon/rebuild/overrides.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "dungeon/events.h"
#include "dungeon/rules/lifetime.h"
#include "dungeon/save/object_codec.h"

namespace realmkeep::rebuild {
namespace {

std::optional<Patch> PatchOf(const proto::Object& object, const PropertyType& type) {
  for (const proto::Patch& saved : object.patches()) {
    if (saved.type() == type.number) {
      return Patch{&type, saved.fields(), saved.state(), saved.removed()};
    }
  }
  return std::nullopt;
}

// For a property that the object has. `edited` become as `after` has them, or cease to be
// overrides.
absl::Status Rewrite(DungeonCore& core, Slot slot, const Patch& after, FieldMask edited) {
  const PropertyType& type = *after.type;
  proto::Object present;
  EncodeObject(core.table, slot, {core.now, core.now}, present);
  Patch patch = PatchOf(present, type).value_or(Patch{.type = &type});
  patch.fields = (patch.fields & ~edited) | (after.fields & edited);
  patch.state = SelectFields(patch.state, ~edited) + SelectFields(after.state, edited);
  RK_ASSIGN_OR_RETURN(PropertyState property, PatchedProperty(core.table.PrototypeOf(slot), patch));
  core.funnel.SetProperty(slot, type, std::move(property));
  core.dispatcher.TellProperty(Edited{}, slot, type);
  return absl::OkStatus();
}

absl::Status EditProperty(DungeonCore& core, Slot slot, const PropertyType& type,
                          const std::optional<Patch>& before, const std::optional<Patch>& after) {
  const bool inherited = core.table.PrototypeOf(slot).Find(type) != nullptr;
  const Patch none{.type = &type, .removed = !inherited};
  const Patch& was = before ? *before : none;
  const Patch& now = after ? *after : none;
  const FieldMask edited = (was.fields ^ now.fields) | DifferingFields(was.state, now.state);
  if (edited == 0 && was.removed == now.removed) return absl::OkStatus();
  if (now.removed || core.table.StateOf(slot, type) == nullptr) return ApplyPatch(core, slot, now);
  return Rewrite(core, slot, now, edited);
}

}  // namespace

bool HaveSameOverrides(const proto::Object& a, const proto::Object& b) {
  return std::ranges::equal(a.patches(), b.patches(), [](const auto& x, const auto& y) {
    return x.type() == y.type() && x.fields() == y.fields() && x.removed() == y.removed() &&
           x.state() == y.state();
  });
}

void EditOverrides(DungeonCore& core, Slot slot, const proto::Object& before,
                   const proto::Object& after) {
  for (const proto::Object* version : {&after, &before}) {
    for (const proto::Patch& saved : version->patches()) {
      const PropertyType& type = *core.catalog->types().FindByNumber(saved.type());
      const std::optional<Patch> now = PatchOf(after, type);
      if (!core.table.live(slot) || (version == &before && now)) continue;
      const absl::Status edited = EditProperty(core, slot, type, PatchOf(before, type), now);
      if (!edited.ok())
        core.Complain(fmt::format("{}: {}", core.Describe(slot), MessageOf(edited)));
    }
  }
}

}  // namespace realmkeep::rebuild

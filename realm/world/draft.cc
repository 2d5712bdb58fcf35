#include "realm/world/draft.h"

#include <algorithm>
#include <utility>

#include "base/limits.h"
#include "base/status.h"
#include "base/text.h"
#include "proto/properties.pb.h"
#include "realm/world/source/expect.h"

namespace realmkeep::world {
namespace {

const Patch* FindPatch(const std::vector<Patch>& patches, const PropertyType* type) {
  const auto found = std::ranges::find(patches, type, &Patch::type);
  return found == patches.end() ? nullptr : &*found;
}

}  // namespace

Drafter::Origin Drafter::OriginOf(const source::Element& object) {
  const source::Element* portal = object.Find("Portal");
  return {object.where, portal == nullptr ? std::nullopt : std::optional(portal->key_where)};
}

uint32_t Drafter::Define(ObjectSpec spec, Origin origin) {
  const Extent extent = prototypes_.Measure(spec);
  if (extent.depth > limits::kMaxContainmentDepth) {
    report().Error(origin.object, "the contents of this object nest {} deep, past the limit of {}",
                   extent.depth, limits::kMaxContainmentDepth);
  }
  definitions_.push_back({origin, extent.objects, extent.state_bytes});
  draft_.plan.specs.push_back(std::move(spec));
  return static_cast<uint32_t>(definitions_.size() - 1);
}

bool Drafter::Place(uint32_t spec, Position at) {
  Definition& definition = definitions_[spec];
  if (!Count(definition.objects, definition.state_bytes, definition.origin.object)) return false;
  definition.placed = true;
  draft_.plan.placements.push_back({spec, at});
  return true;
}

void Drafter::PatchCell(Position at, const std::vector<Patch>& patches, Origin origin) {
  const auto [entry, is_new] = cell_numbers_.try_emplace(at, draft_.plan.cells.size());
  if (is_new) {
    draft_.plan.cells.push_back({at});
    cell_origins_.push_back(origin);
  } else if (origin.portal) {
    cell_origins_[entry->second] = origin;
  }
  std::vector<Patch>& all = draft_.plan.cells[entry->second].patches;
  for (const Patch& patch : patches) MergePatch(all, patch);
  std::erase_if(all, [](const Patch& patch) { return patch.removed; });
}

void Drafter::Cover(Bounds area) {
  const Bounds known = draft_.plan.bounds.value_or(area);
  draft_.plan.bounds = {std::min(known.west, area.west), std::min(known.north, area.north),
                        std::max(known.east, area.east), std::max(known.south, area.south)};
}

absl::Status Drafter::Entitle(const source::Element& title) {
  if (!title.is(source::Element::Kind::kText) || Printable(title.text) != title.text) {
    return Invalid("a title must be one line of text");
  }
  if (title.text.size() > limits::kMaxTitleBytes) {
    return Invalid("a title of {} bytes is past the limit of {}", title.text.size(),
                   limits::kMaxTitleBytes);
  }
  draft_.plan.title = title.text;
  return absl::OkStatus();
}

void Drafter::SetLight(const source::Element& name) {
  if (const std::optional<size_t> light = ReadChoice(name, Environment::kLightNames, report())) {
    environment().light = static_cast<Environment::Light>(*light);
  }
}

void Drafter::AddImageLayer(const source::Element& sprite, Environment::ImageLayer layer) {
  if (vocabulary_.sprite == nullptr) return;
  if (environment().image_layers.size() == limits::kMaxImageLayers) {
    return report().Error(sprite.where, "this image layer is past the limit of {} in one dungeon",
                          limits::kMaxImageLayers);
  }
  std::vector<Patch> patches;
  ObjectReader(vocabulary_, report())
      .AddProperty(*vocabulary_.sprite, sprite, Spelling::kToml, patches);
  if (patches.empty()) return;
  layer.sprite = std::move(patches.front().state);
  environment().image_layers.push_back(std::move(layer));
}

bool Drafter::Has(uint32_t spec, std::string_view property) const {
  return EffectiveState(draft_.plan.specs[spec], FindProperty(vocabulary_.types, property))
      .has_value();
}

void Drafter::Finish() {
  DungeonPlan& plan = draft_.plan;
  for (size_t i = 0; i < plan.specs.size(); ++i) {
    if (!definitions_[i].placed) continue;
    NotePortal(plan.specs[i], definitions_[i].origin);
    NoteMarkers(plan.specs[i]);
  }
  for (size_t i = 0; i < plan.cells.size(); ++i) {
    const ObjectSpec cell{.patches = plan.cells[i].patches};
    Count(cell.patches.empty() ? 0 : 1, StateBytesOf(cell.patches), cell_origins_[i].object);
    NotePortal(cell, cell_origins_[i]);
    NoteMarkers(cell);
  }
  std::erase_if(plan.cells, [](const DungeonPlan::Cell& cell) { return cell.patches.empty(); });
  plan.specs.shrink_to_fit();
  plan.placements.shrink_to_fit();
}

bool Drafter::Count(size_t objects, size_t state_bytes, source::Location where) {
  const auto has_too_many = [this] { return draft_.objects > limits::kMaxObjectsPerDungeon; };
  const auto sets_too_much = [this] { return draft_.state_bytes > limits::kMaxPlanStateBytes; };
  if (has_too_many() || sets_too_much()) return false;
  draft_.objects += objects;
  draft_.state_bytes += state_bytes;
  if (has_too_many()) {
    report().Error(where, "this takes the dungeon {} past the limit of {} objects",
                   source::Quoted(draft_.plan.source.name), limits::kMaxObjectsPerDungeon);
  } else if (sets_too_much()) {
    report().Error(where,
                   "this takes the dungeon {} past the limit of {} MB of fields; set them in a "
                   "prototype, whose objects all share one copy",
                   source::Quoted(draft_.plan.source.name), limits::kMaxPlanStateBytes / 1'000'000);
  }
  return !has_too_many() && !sets_too_much();
}

void Drafter::NotePortal(const ObjectSpec& spec, Origin origin) {
  const std::optional<std::string> state = EffectiveState(spec, vocabulary_.portal);
  proto::Portal portal;
  if (!state || !portal.ParseFromString(*state)) return;
  if (!portal.realm().empty()) {
    draft_.portals_abroad.emplace_back(origin.portal.value_or(origin.object), portal.realm());
    return;
  }
  Arrival arrival{origin.portal.value_or(origin.object), portal.dungeon(), portal.to()};
  if (portal.at_size() >= 2) arrival.at = Position{portal.at(0), portal.at(1)};
  draft_.portals.push_back(std::move(arrival));
}

void Drafter::NoteMarkers(const ObjectSpec& spec) {
  if (const std::optional<std::string> state = EffectiveState(spec, vocabulary_.marker)) {
    if (proto::Marker marker; marker.ParseFromString(*state)) draft_.markers.insert(marker.name());
  }
  if (!spec.contents) return;
  for (const ObjectSpec& inner : *spec.contents) NoteMarkers(inner);
}

std::optional<std::string> Drafter::EffectiveState(const ObjectSpec& spec,
                                                   const PropertyType* type) const {
  const PrototypeSpec* prototype = prototypes_.Find(spec.prototype);
  const Patch* base = prototype == nullptr ? nullptr : FindPatch(prototype->patches, type);
  const Patch* own = FindPatch(spec.patches, type);
  if (own == nullptr) return base == nullptr ? std::nullopt : std::optional(base->state);
  if (own->removed) return std::nullopt;
  return base == nullptr ? own->state : SelectFields(base->state, ~own->fields) + own->state;
}

}  // namespace realmkeep::world

#include "dungeon/schema/catalog.h"

#include <algorithm>

#include "base/status.h"
#include "base/text.h"
#include "proto/catalog.pb.h"
#include "proto/serialized.h"

namespace realmkeep {
namespace {

absl::StatusOr<Prototype::Inherited> Inherit(const Patch& patch, uint32_t added_in,
                                             uint32_t edited_in) {
  std::shared_ptr<const Message> state = patch.Over("");
  if (state == nullptr) return Damaged("the state of its {} does not parse", patch.type->name);
  std::string serialized = SerializeState(*state);
  return Prototype::Inherited{patch.type, std::move(state), std::move(serialized), added_in,
                              edited_in};
}

}  // namespace

const Prototype::Inherited* Prototype::Find(const PropertyType& type) const {
  const auto found = std::ranges::find(inherited, &type, &Inherited::type);
  return found == inherited.end() ? nullptr : &*found;
}

std::string_view Prototype::BaseOf(const PropertyType& type) const {
  const Inherited* found = Find(type);
  return found == nullptr ? std::string_view() : found->serialized;
}

absl::StatusOr<std::shared_ptr<const Catalog>> Catalog::Create(
    std::shared_ptr<const PropertyTypes> types, std::vector<PrototypeSpec> authored,
    const proto::Catalog* saved, Logic logic) {
  auto catalog = std::make_shared<Catalog>();
  catalog->logic_ = std::move(logic);
  catalog->types_ = std::move(types);
  if (saved != nullptr) RK_RETURN_IF_ERROR(catalog->Recall(*saved));
  std::vector<Prototype>& prototypes = catalog->prototypes_;
  if (prototypes.empty()) prototypes.emplace_back();
  // From here on prototypes stay where they are, so that their names can be keys.
  prototypes.reserve(prototypes.size() + authored.size());

  absl::flat_hash_map<std::string_view, Prototype*> known;
  for (Prototype& prototype : prototypes) known[prototype.name] = &prototype;
  catalog->authored_[""] = prototypes.data();
  for (PrototypeSpec& spec : authored) {
    if (catalog->authored_.contains(spec.name)) {
      return Invalid("the prototype name \"{}\" is empty or taken", spec.name);
    }
    const auto found = known.find(spec.name);
    Prototype& prototype =
        found != known.end()
            ? *found->second
            : prototypes.emplace_back(
                  Prototype{.name = spec.name, .number = static_cast<uint32_t>(prototypes.size())});
    RK_RETURN_IF_ERROR(Within(prototype.name, catalog->Author(std::move(spec), prototype)));
    catalog->authored_[prototype.name] = &prototype;
  }

  for (Prototype& prototype : prototypes) {
    std::ranges::sort(prototype.inherited, {},
                      [](const auto& property) -> const auto& { return property.type->name; });
    for (const Prototype::Inherited& property : prototype.inherited) {
      prototype.properties.push_back({property.type, property.state.get()});
    }
  }
  if (saved == nullptr || catalog->Serialize() != Serialized(*saved)) ++catalog->revision_;
  catalog->serialized_ = std::make_shared<const std::string>(catalog->Serialize());
  return catalog;
}

absl::Status Catalog::Recall(const proto::Catalog& saved) {
  revision_ = saved.revision();
  for (const proto::Catalog::Prototype& entry : saved.prototypes()) {
    Prototype prototype{.name = entry.name(), .number = static_cast<uint32_t>(size())};
    for (const proto::Catalog::Inherited& property : entry.properties()) {
      RK_ASSIGN_OR_RETURN(const Patch patch, Patch::FromProto(property.patch(), *types_));
      RK_ASSIGN_OR_RETURN(prototype.inherited.emplace_back(),
                          Inherit(patch, property.added_in(), property.edited_in()));
    }
    prototypes_.push_back(std::move(prototype));
  }
  return absl::OkStatus();
}

absl::Status Catalog::Author(PrototypeSpec spec, Prototype& prototype) const {
  std::vector<Prototype::Inherited> inherited;
  for (const Patch& patch : spec.patches) {
    if (patch.removed) continue;
    RK_ASSIGN_OR_RETURN(Prototype::Inherited property,
                        Inherit(patch, revision_ + 1, revision_ + 1));
    if (const Prototype::Inherited* before = prototype.Find(*patch.type)) {
      property.added_in = before->added_in;
      if (before->serialized == property.serialized) property.edited_in = before->edited_in;
    }
    inherited.push_back(std::move(property));
  }
  prototype.inherited = std::move(inherited);
  prototype.contents = std::move(spec.contents);
  return absl::OkStatus();
}

absl::StatusOr<const Prototype*> Catalog::Find(std::string_view name) const {
  if (const auto found = authored_.find(name); found != authored_.end()) return found->second;
  std::vector<std::string_view> names;
  for (const auto& [candidate, prototype] : authored_) {
    if (!candidate.empty()) names.push_back(candidate);
  }
  return NotFound("there is no prototype \"{}\"{}", Printable(name), DidYouMean(name, names));
}

std::string Catalog::Serialize() const {
  proto::Catalog saved;
  saved.set_revision(revision_);
  types_->Describe(saved);
  for (const Prototype& prototype : prototypes_) {
    proto::Catalog::Prototype& entry = *saved.add_prototypes();
    entry.set_name(prototype.name);
    for (const Prototype::Inherited& inherited : prototype.inherited) {
      proto::Catalog::Inherited& property = *entry.add_properties();
      Patch{inherited.type, DifferingFields(inherited.serialized, ""), inherited.serialized}
          .ToProto(*property.mutable_patch());
      property.set_added_in(inherited.added_in);
      property.set_edited_in(inherited.edited_in);
    }
  }
  return Serialized(saved);
}

}  // namespace realmkeep

#include "dungeon/ghost/field_filter.h"

#include <algorithm>

#include "base/limits.h"
#include "dungeon/schema/declared_command.h"
#include "dungeon/schema/value.h"

namespace realmkeep::ghost {
namespace {

void ForEachField(const PropertyType& type, FieldMask fields, const auto& visit) {
  const google::protobuf::Descriptor& state = *type.defaults->GetDescriptor();
  for (int i = 0; i < state.field_count(); ++i) {
    if ((fields & FieldBit(state.field(i)->number())) != 0) visit(*state.field(i));
  }
}

}  // namespace

FieldFilter::FieldFilter(const Catalog& catalog) : FieldFilter(catalog.types()) {
  for (const auto& command : catalog.logic().commands) {
    if (const PropertyType* type = types_.Find(command->needs))
      shown_[type->number].as_own_mark = true;
    for (const DeclaredCommand::Argument& argument : command->arguments) {
      if (const PropertyType* type = types_.Find(argument.having))
        shown_[type->number].as_mark = true;
    }
  }
}

FieldFilter::FieldFilter(const PropertyTypes& types) : types_(types), shown_(types.size()) {
  for (const std::string_view name : types.Names()) {
    const PropertyType& type = *types.Find(name);
    shown_[type.number] = {
        .to_everyone = type.VisibleTo(Visibility::kEveryone) & ~type.dropped_fields,
        .to_owner = type.VisibleTo(Visibility::kOwner) & ~type.dropped_fields,
        .as_mark = type.fields == 0 && type.origin != internal::Origin::kScript};
  }
}

bool FieldFilter::ShowsAny(std::span<const PropertyState> properties, bool owned) const {
  return std::ranges::any_of(properties, [&](const PropertyState& property) {
    return property.state != nullptr && Shows(*property.type, owned);
  });
}

void FieldFilter::Paint(std::span<const PropertyState> properties, Mask mask, bool owned,
                        Properties& out) const {
  for (const PropertyState& property : properties) {
    const PropertyType& type = *property.type;
    if (property.state == nullptr || (mask & MaskOf(type)) == 0 || !Shows(type, owned)) continue;
    protocol::Property& painted = *out.Add();
    painted.set_type(type.number);
    size_t bytes = 0;
    ForEachField(type, ShownFields(type, owned), [&](const FieldDescriptor& field) {
      if (IsOmitted(*property.state, field)) return;
      proto::Value value = ReadField(*property.state, field);
      if (bytes + value.ByteSizeLong() > limits::kMaxSentPropertyBytes) return;
      bytes += value.GetCachedSize();
      painted.add_fields(field.number());
      *painted.add_values() = std::move(value);
    });
  }
}

protocol::Schema FieldFilter::Describe() const {
  protocol::Schema schema;
  for (const std::string_view name : types_.Names()) {
    const PropertyType& type = *types_.Find(name);
    if (!Shows(type, /*owned=*/true)) continue;
    protocol::Schema::Type& described = (*schema.mutable_types())[type.number];
    described.set_name(type.name);
    ForEachField(type, ShownFields(type, /*owned=*/true), [&](const FieldDescriptor& field) {
      (*described.mutable_fields())[field.number()] = field.name();
    });
  }
  return schema;
}

}  // namespace realmkeep::ghost

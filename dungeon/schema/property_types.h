#pragma once

#include <absl/status/statusor.h>

#include <cstdint>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "dungeon/schema/field_mask.h"
#include "dungeon/schema/registry.h"

namespace realmkeep {

namespace proto {
class Catalog;
}
class DynamicState;

// One kind of property, as a realm knows it. Immutable; any thread may read it.
struct PropertyType {
  // An index into PropertyTypes::subscriptions().
  using SubscriptionIndex = uint16_t;

  const Handler* HandlerFor(EventId event) const;

  // Judges a state that a person wrote.
  absl::Status Validate(const Message& state) const;

  // The fields that a viewer with this standing may be sent.
  FieldMask VisibleTo(Visibility viewer) const;

  std::string name;
  // How saved state refers to it.
  uint32_t number = 0;
  // The state with every field at its default.
  const Message* defaults = nullptr;
  FieldMask fields = 0;
  // Those of them that only saved state has any use for.
  FieldMask dropped_fields = 0;
  // It has no text and no nested message, so any state of it serializes soundly and in one way.
  bool plain = false;
  // Saved state has it but no code defines it. It is kept as it is, and does nothing.
  bool inert = false;
  internal::Origin origin = internal::Origin::kProgram;
  internal::Traits traits;
  std::vector<Handler> handlers;
  // Those of the handlers that hear beyond their own object.
  std::vector<SubscriptionIndex> subscriptions;
  std::function<absl::Status(const Message&)> validate;
};

// A handler that hears beyond its own object.
struct Subscription {
  const PropertyType* type;
  const Handler* handler;
};

// Every kind of property of one realm: those that code defines, and those that only its saved
// state remembers. Immutable; any thread may read it.
class PropertyTypes {
 public:
  // Types that `saved` knows keep their numbers. `saved` is null for a realm with no past.
  static absl::StatusOr<std::shared_ptr<const PropertyTypes>> Create(
      const PropertyRegistry& registry, const proto::Catalog* saved = nullptr);

  PropertyTypes();
  ~PropertyTypes();

  // Null if there is none. Finds inert types too.
  const PropertyType* Find(std::string_view name) const;
  const PropertyType* FindByState(const Message& defaults) const;
  const PropertyType* FindByNumber(uint32_t number) const {
    return number < by_number_.size() ? by_number_[number] : nullptr;
  }

  // Numbers are below this.
  size_t size() const { return by_number_.size(); }

  // The names that people may use, which leaves out inert types; sorted.
  std::vector<std::string_view> Names() const;

  // Sorted by the type's name, which is the order of dispatch within one object.
  std::span<const Subscription> subscriptions() const { return subscriptions_; }

  // Whether any type has dropped fields.
  bool has_dropped_fields() const { return has_dropped_fields_; }

  // Adds the schemas to `catalog`.
  void Describe(proto::Catalog& catalog) const;

 private:
  absl::Status Define(const PropertyDefinition& definition, const proto::Catalog& saved);
  absl::Status Recall(uint32_t number, const proto::Catalog& saved);
  absl::Status IndexSubscriptions();

  std::map<std::string, PropertyType, std::less<>> by_name_;
  std::vector<const PropertyType*> by_number_;
  std::vector<Subscription> subscriptions_;
  std::vector<std::unique_ptr<DynamicState>> dynamic_states_;
  bool has_dropped_fields_ = false;
};

}  // namespace realmkeep

#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/status/statusor.h>
#include <google/protobuf/message.h>

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "base/phrasebook.h"
#include "dungeon/schema/logic.h"
#include "dungeon/schema/plan.h"
#include "dungeon/schema/property_types.h"

namespace realmkeep {

// One property of an object or a prototype.
struct PropertyState {
  const PropertyType* type = nullptr;
  // Null for a tombstone.
  const Message* state = nullptr;
  // Null while the state is shared.
  std::unique_ptr<Message> own;
  // Fields that stay as they are when the prototype's change.
  FieldMask written = 0;
  // The object has it in its own right, and keeps it if its prototype loses it.
  bool added = false;
};

// The state that objects share until they write to it. Immutable; any thread may read it.
struct Prototype {
  struct Inherited {
    const PropertyType* type;
    std::shared_ptr<const Message> state;
    std::string serialized;
    // The catalog's revisions in which the prototype gained the property, and last changed it.
    uint32_t added_in;
    uint32_t edited_in;
  };

  // Null if the prototype lacks that property.
  const Inherited* Find(const PropertyType& type) const;

  // The serialized state that an object's patch of `type` lies over.
  std::string_view BaseOf(const PropertyType& type) const;

  std::string name;
  // How saved state refers to it. Number 0 has no name and no properties.
  uint32_t number = 0;
  // Both sorted by name, and parallel.
  std::vector<Inherited> inherited;
  std::vector<PropertyState> properties;
  std::vector<ObjectSpec> contents;
};

// The property types and prototypes of one realm. Immutable; any thread may read it.
class Catalog {
 public:
  // Prototypes that `saved` knows keep their numbers. Those that are no longer authored stay as
  // they were, for the objects that still use them, but cannot be spawned.
  static absl::StatusOr<std::shared_ptr<const Catalog>> Create(
      std::shared_ptr<const PropertyTypes> types, std::vector<PrototypeSpec> authored,
      const proto::Catalog* saved = nullptr, Logic logic = {});

  const PropertyTypes& types() const { return *types_; }
  const Logic& logic() const { return logic_; }
  const Phrasebook& phrases() const {
    return logic_.phrasebook != nullptr ? *logic_.phrasebook : Phrasebook::BuiltIn();
  }

  // An authored prototype, or the empty one for "". The error suggests a name.
  absl::StatusOr<const Prototype*> Find(std::string_view name) const;

  size_t size() const { return prototypes_.size(); }
  const Prototype& operator[](uint32_t number) const { return prototypes_[number]; }

  // Higher than that of `saved` exactly if anything differs from it.
  uint32_t revision() const { return revision_; }

  // A serialized proto::Catalog. It may outlast this one, which is far larger.
  const std::shared_ptr<const std::string>& serialized() const { return serialized_; }

 private:
  std::string Serialize() const;
  absl::Status Recall(const proto::Catalog& saved);
  absl::Status Author(PrototypeSpec spec, Prototype& prototype) const;

  // First, because prototypes hold messages whose types it may own.
  std::shared_ptr<const PropertyTypes> types_;
  std::vector<Prototype> prototypes_;
  absl::flat_hash_map<std::string_view, const Prototype*> authored_;
  Logic logic_;
  uint32_t revision_ = 0;
  std::shared_ptr<const std::string> serialized_;
};

}  // namespace realmkeep

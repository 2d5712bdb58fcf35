#pragma once

#include <span>
#include <vector>

#include "dungeon/ghost/ghost.h"
#include "dungeon/schema/catalog.h"
#include "proto/protocol.pb.h"

namespace realmkeep::ghost {

// What a player may know of an object's state, and how that is written. Nothing else in
// replication reads a field. Any thread may use it.
//
// A property shows if one of its fields does. A native one without fields, such as Obstacle, shows
// too; a script's does not. One that a declared command names shows in any case, if need be with
// no fields: to all if an argument must have it, and to the owner if the player must.
class FieldFilter {
 public:
  using Properties = google::protobuf::RepeatedPtrField<protocol::Property>;

  // What it is given must outlive it. The second knows of no commands.
  explicit FieldFilter(const Catalog& catalog);
  explicit FieldFilter(const PropertyTypes& types);

  FieldMask ShownFields(const PropertyType& type, bool owned) const {
    return owned ? shown_[type.number].to_owner : shown_[type.number].to_everyone;
  }

  bool Shows(const PropertyType& type, bool owned) const {
    return shown_[type.number].as_mark || (owned && shown_[type.number].as_own_mark) ||
           ShownFields(type, owned) != 0;
  }

  bool ShowsAny(std::span<const PropertyState> properties, bool owned) const;

  // Writes those of the properties that are in `mask`.
  void Paint(std::span<const PropertyState> properties, Mask mask, bool owned,
             Properties& out) const;

  // Names all that can show.
  protocol::Schema Describe() const;

 private:
  struct Shown {
    FieldMask to_everyone = 0;
    FieldMask to_owner = 0;
    bool as_mark = false;
    bool as_own_mark = false;
  };

  const PropertyTypes& types_;
  // By the type's number.
  std::vector<Shown> shown_;
};

}  // namespace realmkeep::ghost

#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/container/inlined_vector.h>

#include <string>
#include <string_view>

#include "dungeon/ghost/field_filter.h"

namespace realmkeep::ghost {

// What players are sent of objects' properties, each serialized once for all who see it.
class Portraits {
 public:
  Portraits(const ObjectTable& table, const FieldFilter& field_filter)
      : table_(table), field_filter_(field_filter) {}

  // A serialized protocol::Ghost with just the properties in `mask`. It lasts until the next call.
  std::string_view Of(Slot slot, Mask mask, bool owned);

  // Call it when the object's properties change.
  void Forget(Slot slot) { by_slot_.erase(slot); }

 private:
  struct Portrait {
    uint32_t generation;
    Mask mask;
    bool owned;
    std::string bytes;
  };

  const ObjectTable& table_;
  const FieldFilter& field_filter_;
  absl::flat_hash_map<Slot, absl::InlinedVector<Portrait, 1>> by_slot_;
  size_t bytes_painted_ = 0;
};

}  // namespace realmkeep::ghost

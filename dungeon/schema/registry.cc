#include "dungeon/schema/registry.h"

#include <atomic>
#include <utility>

namespace realmkeep {

EventId NewEventId() {
  static std::atomic<EventId> next = 0;
  return next++;
}

PropertyRegistry& PropertyRegistry::Add(PropertyDefinition definition) {
  std::erase_if(definitions_, [&](const PropertyDefinition& earlier) {
    return earlier.name == definition.name && earlier.internal_origin == internal::Origin::kKit;
  });
  definitions_.push_back(std::move(definition));
  return *this;
}

}  // namespace realmkeep

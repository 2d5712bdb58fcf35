#include "dungeon/schema/services.h"

#include "base/random.h"

namespace realmkeep {

// A version 8 UUID, but not of the form that the realm mints.
ObjectId ServiceId(std::string_view name) {
  ObjectId hash{1, 2};
  for (const unsigned char byte : name)
    hash = {Random(hash.high ^ byte).Next(), Random(hash.low ^ byte).Next()};
  return {(hash.high & ~uint64_t{0xF000}) | 0x8000, hash.low >> 16 | uint64_t{0xB5E1} << 48};
}

std::string DungeonOfService(std::string_view name) { return "@" + std::string(name); }

bool IsDungeonOfService(const Catalog& catalog, std::string_view dungeon) {
  return dungeon.starts_with('@') && catalog.logic().services.contains(dungeon.substr(1));
}

DungeonPlan PlanOfService(std::string_view name, std::string prototype) {
  return {.service = std::string(name),
          .specs = {{std::move(prototype), ServiceId(name)}},
          .placements = {{}}};
}

}  // namespace realmkeep

#pragma once

#include <absl/status/status.h>

#include <map>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "dungeon/schema/plan.h"
#include "dungeon/schema/property_types.h"

namespace realmkeep {

// How a node tells the others what its program has: "Door" for each native property, and
// "Door.locked" for each of its fields.
std::vector<std::string> ListNatives(const PropertyRegistry& native);

// What the programs of all nodes of a cluster have in common. A reload may use no more, since each
// of them must compile it. It belongs to one thread.
class CommonProperties {
 public:
  // Takes note of a live node, with its ListNatives.
  void Add(const std::string& node, std::set<std::string> natives);

  // Those of `native` that all have, or that are in use in `present` already. It adds a line to
  // `notes` for each that it leaves out.
  PropertyRegistry Select(const PropertyRegistry& native, const PropertyTypes& present,
                          std::vector<std::string>& notes) const;

  // Refuses prototypes that set a native field which some node lacks.
  absl::Status CheckFields(std::span<const PrototypeSpec> prototypes) const;

 private:
  // Null if all have it.
  const std::string* WhoLacks(const std::string& native) const;
  absl::Status CheckFields(std::span<const Patch> patches,
                           std::span<const ObjectSpec> contents) const;

  std::map<std::string, std::set<std::string>> natives_by_node_;
};

}  // namespace realmkeep

#pragma once

// Custom properties, as values of their types.

#include <absl/container/flat_hash_map.h>

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "base/position.h"
#include "realm/world/tiled/fields.h"

namespace realmkeep::tiled {

// The classes and enums of a Tiled project.
class Project {
 public:
  Project() = default;
  // The document must outlive this.
  explicit Project(const Fields& document);

  // Null if there is none.
  const Fields* Find(const std::string& name) const;

 private:
  absl::flat_hash_map<std::string, Fields> types_;
};

// Reads those of one file. A number that stands for something else, as that of an enum or of an
// object does, has that for its one child: the name, or the cell as a list.
struct CustomReader {
  // Each has the property's name for a key.
  std::vector<source::Element> Read(const Fields& owner) const;

  // The members that the project gives a class, but for those left empty.
  std::vector<source::Element> DefaultsOf(const source::Element* class_name) const;

  // Any may be null.
  const Project* project = nullptr;
  // Takes a path as the file spells it.
  std::function<std::string(const std::string&)> resolve_file;
  std::function<std::optional<Position>(int64_t id)> locate_object;
};

}  // namespace realmkeep::tiled

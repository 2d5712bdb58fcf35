#pragma once

#include <cstdint>
#include <string>
#include <variant>
#include <vector>

namespace realmkeep::display {

// The character panel that a world declares. Immutable; any thread may read it.
struct Layout {
  struct Field {
    std::string property;
    std::string name;
  };

  struct Row {
    enum Kind : uint8_t { kBar, kValue, kLog, kAttribute, kCount, kEffects };

    Kind kind = kValue;
    // Empty only for kEffects, which has a built-in one.
    std::string label;
    // For the first three.
    Field field;
    // Of the attribute, or of the prototype to count.
    std::string name;
    // For a bar.
    std::variant<Field, double> max;
    std::string color;
  };

  std::vector<Row> rows;
};

}  // namespace realmkeep::display

#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/position.h"

namespace realmkeep {

// Makes the [legend] and the [[layer]]s of a dungeon file.
class MapDrawing {
 public:
  // `objects` are inline TOML, from the bottom up. The stack gets `glyph` for its symbol if that is
  // free. False if there is no symbol left, so that it is not drawn.
  bool Draw(Position at, const std::vector<std::string>& objects, const std::string& glyph);

  // The bounds that the layers give a dungeon.
  std::optional<Bounds> Extent() const;

  std::string ToToml() const;

 private:
  struct Stack {
    std::string glyph;
    std::vector<Position> cells;
  };

  // By its value in the legend.
  std::map<std::string, Stack> stacks_;
};

}  // namespace realmkeep

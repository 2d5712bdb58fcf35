#pragma once

// Reads a Tiled map as things on cells. What a class or a custom property means is left to the
// caller, except for `z`, `collides` and `solid`.

#include <cstdint>
#include <vector>

#include "base/position.h"
#include "realm/world/source/element.h"
#include "realm/world/source/files.h"
#include "realm/world/tiled/picture.h"

namespace realmkeep::tiled {

// A tile or an object, with all that it inherits.
struct Thing {
  source::Location where;
  // Null if it has no class.
  const source::Element* class_name = nullptr;
  // Those of its groups, layer, tile and template, then its own. Of two, the later counts.
  std::vector<const source::Element*> properties;
  bool solid = false;
  Picture picture;
};

// Receives a map's contents, from the bottom layer up.
class Canvas {
 public:
  struct Brush {
    uint32_t id = 0;
    // Whether a shape goes on every cell that it covers, and not just at its anchor.
    bool fills = false;
  };

  virtual ~Canvas() = default;

  // Called once for an object, and once for each kind of tile in a layer.
  virtual Brush Define(const Thing& thing) = 0;

  // False to stop the reading.
  virtual bool Paint(Brush brush, Position at) = 0;

  // The map, or one chunk of an infinite map, spans this rectangle.
  virtual void Cover(Bounds area) = 0;

  // The map has a custom property `title`.
  virtual void Entitle(const source::Element& title) = 0;
};

// Reads tilesets and templates through `files`, and reports mistakes there.
void ReadMap(const source::File& file, source::Files& files, Canvas& canvas);

}  // namespace realmkeep::tiled

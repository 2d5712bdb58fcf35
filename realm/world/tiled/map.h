#pragma once

// Reads a Tiled map as things on cells. What a class or a custom property means is left to the
// caller, except for `z`, `collides` and `solid`.

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/position.h"
#include "realm/world/source/element.h"
#include "realm/world/source/files.h"
#include "realm/world/tiled/footprint.h"
#include "realm/world/tiled/picture.h"

namespace realmkeep::tiled {

// A tile, an object, an image layer or the map itself, with all that it inherits.
struct Thing {
  enum class Kind : uint8_t { kMap, kTile, kImage, kPoint, kLine, kShape };

  struct Layer {
    std::string name;
    std::string class_name;
  };

  // The last of that name, or a member of one as in "dest.map"; or null.
  const source::Element* FindProperty(std::string_view key) const;

  Kind kind = Kind::kMap;
  source::Location where;
  // Its groups from the outermost, and then its layer.
  std::vector<Layer> layers;
  // Null if it has no class.
  const source::Element* class_name = nullptr;
  // Those of its groups and layer, the defaults of its class, those of its tile and template, and
  // then its own. Of two, the later counts.
  std::vector<const source::Element*> properties;
  bool solid = false;

  // For a tile, in a layer or as an object.
  std::string tileset;
  std::optional<uint32_t> tile;
  Picture picture;

  // For an object: its name, and its anchor and size in cells. For the map, the size.
  std::string name;
  std::optional<Position> cell;
  Point size;
};

// Receives a map's contents, from the bottom layer up.
class Canvas {
 public:
  // Stands for one kind of tile.
  using Brush = uint32_t;

  virtual ~Canvas() = default;

  // Comes first. `tile` is the size of a cell in pixels. The map outlives all later calls.
  virtual void Begin(const Thing& map, Point tile) = 0;

  // The map, or one chunk of an infinite map, spans this rectangle.
  virtual void Cover(Bounds area) = 0;

  // Called once for each kind of tile in a layer. Nothing if it is to be left out.
  virtual std::optional<Brush> DefineTile(const Thing& tile) = 0;

  // Both are false to stop the reading.
  virtual bool Paint(Brush brush, Position at) = 0;
  virtual bool PlaceObject(const Thing& object, const Footprint& footprint) = 0;

  // Its picture's offset is that of its north-west corner, from that of the map.
  virtual void AddImageLayer(const Thing& layer, int32_t z, bool repeat_x, bool repeat_y) = 0;
};

// Reads the project, unless its path is empty, and tilesets and templates through `files`, and
// reports mistakes there.
void ReadMap(const source::File& file, const std::string& project, source::Files& files,
             Canvas& canvas);

}  // namespace realmkeep::tiled

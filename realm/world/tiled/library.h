#pragma once

#include <cstdint>
#include <forward_list>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "realm/world/source/files.h"
#include "realm/world/tiled/custom.h"
#include "realm/world/tiled/fields.h"
#include "realm/world/tiled/geometry.h"
#include "realm/world/tiled/picture.h"

namespace realmkeep::tiled {

// What a tileset says about one of its tiles.
struct Tile {
  const source::Element* class_name = nullptr;
  std::vector<source::Element> properties;
  bool has_collision_shape = false;
  // If it has an image of its own.
  Picture picture;
  // The local id and the milliseconds of each frame.
  std::vector<std::pair<uint32_t, uint32_t>> animation;
};

struct Tileset {
  // With its frames, but not yet placed.
  Picture PictureOf(uint32_t tile) const;

  std::string name;
  // Only those that it says anything about, by local id.
  std::map<uint32_t, Tile> tiles;
  // Where on a tile object its anchor is, from 0 to 1; unset for the map's default.
  std::optional<Point> alignment;
  Sheet sheet;
  // By which all its tiles are moved, in pixels.
  Point offset;
  // Its tiles are drawn at the size of a cell; and then perhaps keep their proportions.
  bool fits_grid = false;
  bool keeps_proportions = false;
};

// The tilesets of a map or a template, by their first global id.
using Tilesets = std::map<uint32_t, const Tileset*>;

struct Template {
  Fields object;
  std::vector<source::Element> properties;
  Tilesets tilesets;
};

// Reads the documents that make up one map, each once, and owns all that it returns.
class Library {
 public:
  explicit Library(source::Files& files) : files_(files) {}

  // The root of a file in either format, if that is a Tiled document of this type.
  std::optional<Fields> Parse(const source::File& file, std::string_view type);

  // Call it first. A project that is unreadable gets a warning, and counts as empty.
  void ReadProject(const std::string& path);

  // For the custom properties in `file`, which must outlive it.
  CustomReader CustomReaderFor(const source::File& file) const;

  std::string FindImage(const source::File& file, const source::Element& reference) {
    return files_.FindImage(file, reference.text, reference.where);
  }

  // Adds a tileset that `file` embeds or refers to. One that is unreadable counts as empty.
  void AddTileset(const source::File& file, const Fields& entry, Tilesets& tilesets);

  // The template that an object of `file` names; null if it is unreadable.
  const Template* FindTemplate(const source::File& file, const Fields& object);

 private:
  Tileset ReadTileset(const source::File& file, const Fields& tileset);

  source::Files& files_;
  std::forward_list<source::Element> documents_;
  Project project_;
  std::forward_list<Tileset> embedded_;
  std::map<std::string, Tileset> external_;
  // By the path as the map spells it.
  std::map<std::string, std::optional<Template>> templates_;
};

}  // namespace realmkeep::tiled

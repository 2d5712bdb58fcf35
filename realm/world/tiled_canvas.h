#pragma once

#include <optional>
#include <string>

#include "realm/world/draft.h"
#include "realm/world/map_rules.h"
#include "realm/world/map_script.h"
#include "realm/world/tiled/map.h"

namespace realmkeep::world {

// Makes objects of a Tiled map's things. The world's rules and its function say what those mean;
// besides, classes name prototypes, and custom properties set fields.
class TiledCanvas final : tiled::Canvas {
 public:
  // `project` is the path of the Tiled project unless the rules name another, or is empty.
  static void Read(const source::File& map, const std::string& project, source::Files& files,
                   Drafter& drafter);

 private:
  // An object, as a dungeon file would have it.
  struct Wording {
    std::string prototype;
    source::Element properties;
    Meaning::Shape shape = Meaning::Shape::kAnchor;
    // No rule has chosen the shape.
    bool is_shape_assumed = true;
    bool has_picture = false;
  };

  TiledCanvas(const source::File& map, source::Files& files, Drafter& drafter);

  void Begin(const tiled::Thing& map, tiled::Point tile) override;
  void Cover(Bounds area) override { drafter_.Cover(area); }
  std::optional<Brush> DefineTile(const tiled::Thing& tile) override;
  bool Paint(Brush brush, Position at) override { return drafter_.Place(brush, at); }
  bool PlaceObject(const tiled::Thing& object, const tiled::Footprint& footprint) override;
  void AddImageLayer(const tiled::Thing& layer, int32_t z, bool repeat_x, bool repeat_y) override;

  Meaning MeaningOf(const tiled::Thing& thing);
  // Nothing if it is to be ignored.
  std::optional<Wording> Word(const tiled::Thing& thing);
  std::string PrototypeOf(const tiled::Thing& thing, const Meaning& meaning);
  // The custom property as an entry of an object's table; unset if it is not meant for the realm.
  std::optional<source::Element> Interpret(const source::Element& custom);
  void DropForeignFields(const PropertyType& type, source::Element& entry);
  void AimPortal(const tiled::Thing& thing, bool is_by_rule, source::Element& properties);
  Brush Define(const Wording& wording);

  bool PlaceArea(Wording wording, const tiled::Footprint& footprint);
  bool PlaceEdges(const Wording& wording, const tiled::Footprint& footprint);

  const source::File& map_;
  source::Files& files_;
  Drafter& drafter_;
  const Vocabulary& vocabulary_;
  source::Report& report_;
  MapRules rules_;
  std::optional<MapScript> script_;
  size_t width_ = 0;
  size_t height_ = 0;
  // As locations spell it.
  std::string project_;
};

}  // namespace realmkeep::world

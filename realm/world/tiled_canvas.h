#pragma once

#include "realm/world/draft.h"
#include "realm/world/tiled/map.h"

namespace realmkeep::world {

// Makes objects of a Tiled map's things: classes name prototypes, and custom properties set fields.
class TiledCanvas final : public tiled::Canvas {
 public:
  explicit TiledCanvas(Drafter& drafter)
      : drafter_(drafter), vocabulary_(drafter.vocabulary()), report_(drafter.report()) {}

  Brush Define(const tiled::Thing& thing) override;
  bool Paint(Brush brush, Position at) override { return drafter_.Place(brush.id, at); }
  void Cover(Bounds area) override { drafter_.Cover(area); }
  void Entitle(const source::Element& title) override;

 private:
  std::string PrototypeOf(const tiled::Thing& thing);

  // The custom property as an entry of an object's table; unset if it is not meant for the realm.
  std::optional<source::Element> Interpret(const source::Element& custom);

  Drafter& drafter_;
  const Vocabulary& vocabulary_;
  source::Report& report_;
};

}  // namespace realmkeep::world

#pragma once

// Who sees what in a dark dungeon. No part of the API.

#include <cstdint>
#include <vector>

#include "dungeon/property.h"
#include "proto/properties.pb.h"

namespace realmkeep::kit {

// So far around, one needs no light.
inline constexpr int kFeltCells = 1;

// A Light that is shining.
struct Lamp {
  // Whether the cell is in its circle, whatever stands between.
  bool Reaches(Position cell) const;

  Position at;
  int radius = 0;
  GameObject object;
};

struct SeekingLamps {
  std::vector<Lamp>* found;
};

// It shines while it lies on a cell, or a creature on a cell holds it directly: not from a chest,
// nor from a bag in a pack.
class Light : public Property<proto::Light> {
 public:
  static absl::Status Validate(const State& state);
  static void Subscribe(Subscriptions& on);
  static void OnSeekingLamps(Self self, const SeekingLamps& search);
};

bool IsDark(const Dungeon& dungeon);

// Those that may light a cell within `radius` of `centre`.
std::vector<Lamp> LampsFor(Dungeon& dungeon, Position centre, int64_t radius);

std::vector<Position> CellsLitBy(Dungeon& dungeon, const Lamp& lamp);

// Of cells within `radius` of `eye`, drops those that are too dark to see from there.
void DropUnlit(Dungeon& dungeon, Position eye, int64_t radius, std::vector<Position>& cells);

}  // namespace realmkeep::kit

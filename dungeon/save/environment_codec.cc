#include "dungeon/save/environment_codec.h"

#include <utility>

#include "base/status.h"
#include "dungeon/save/build_record.h"
#include "proto/commit.pb.h"
#include "proto/serialized.h"

namespace realmkeep {

Environment EnvironmentOf(const Catalog& catalog, const DungeonPlan& plan) {
  DungeonPlan ahead{.specs = plan.ahead.specs, .placements = plan.ahead.placements};
  std::erase_if(ahead.placements, [&](const DungeonPlan::Placement& placement) {
    return !catalog.Find(ahead.specs.at(placement.spec).prototype).ok();
  });
  proto::Build described;
  DescribePlan(catalog, ahead, described);
  Environment environment = plan.environment;
  environment.ground_ahead = Serialized(described);
  return environment;
}

std::string EncodeEnvironment(const Environment& environment) {
  if (environment == Environment()) return "";
  proto::Environment saved;
  saved.set_light(static_cast<proto::Environment::Light>(environment.light));
  saved.set_tile_width(environment.tile_width);
  saved.set_tile_height(environment.tile_height);
  for (const auto& [sprite, z, repeat_x, repeat_y] : environment.image_layers) {
    proto::Environment::ImageLayer& layer = *saved.add_image_layers();
    layer.set_sprite(sprite);
    layer.set_z(z);
    layer.set_repeat_x(repeat_x);
    layer.set_repeat_y(repeat_y);
  }
  for (const auto& [dungeon, origin, area] : environment.neighbours) {
    proto::Environment::Neighbour& neighbour = *saved.add_neighbours();
    neighbour.set_dungeon(dungeon);
    neighbour.set_x(origin.x);
    neighbour.set_y(origin.y);
    proto::Commit::Bounds& bounds = *neighbour.mutable_area();
    bounds.set_west(area.west);
    bounds.set_north(area.north);
    bounds.set_east(area.east);
    bounds.set_south(area.south);
  }
  saved.set_ground_ahead(environment.ground_ahead);
  return Serialized(saved);
}

absl::StatusOr<Environment> DecodeEnvironment(const std::string& bytes) {
  proto::Environment saved;
  if (!saved.ParseFromString(bytes)) return Damaged("its environment does not parse");
  Environment environment{.light = static_cast<Environment::Light>(saved.light()),
                          .tile_width = saved.tile_width(),
                          .tile_height = saved.tile_height(),
                          .ground_ahead = std::move(*saved.mutable_ground_ahead())};
  for (const proto::Environment::ImageLayer& layer : saved.image_layers()) {
    environment.image_layers.push_back(
        {layer.sprite(), layer.z(), layer.repeat_x(), layer.repeat_y()});
  }
  for (const proto::Environment::Neighbour& neighbour : saved.neighbours()) {
    const Position origin{neighbour.x(), neighbour.y()};
    if (!origin.WithinLimits()) return Damaged("one of its neighbours is off the grid");
    const proto::Commit::Bounds& area = neighbour.area();
    environment.neighbours.push_back(
        {neighbour.dungeon(), origin, {area.west(), area.north(), area.east(), area.south()}});
  }
  return environment;
}

}  // namespace realmkeep

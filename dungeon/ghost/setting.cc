#include "dungeon/ghost/setting.h"

#include "base/text.h"
#include "dungeon/kit/steps.h"
#include "proto/properties.pb.h"

namespace realmkeep::ghost {

protocol::Setting SettingOf(const DungeonCore& core, const FieldFilter& field_filter) {
  const Environment& environment = core.environment();
  protocol::Setting setting;
  setting.set_dungeon(MendUtf8(core.name()));
  setting.set_title(Printable(core.title()));
  setting.set_light(static_cast<protocol::Setting::Light>(environment.light));
  setting.set_diagonal_steps(kit::HasDiagonalSteps(core));
  setting.set_tile_width(environment.tile_width);
  setting.set_tile_height(environment.tile_height);
  for (const Environment::Neighbour& neighbour : environment.neighbours) {
    protocol::Setting::Neighbour& sent = *setting.add_neighbours();
    sent.set_dungeon(MendUtf8(neighbour.dungeon));
    sent.set_x(neighbour.origin.x);
    sent.set_y(neighbour.origin.y);
  }
  const PropertyType* const type =
      core.catalog->types().FindByState(proto::Sprite::default_instance());
  for (const Environment::ImageLayer& layer : environment.image_layers) {
    proto::Sprite sprite;
    if (type == nullptr || !sprite.ParseFromString(layer.sprite)) continue;
    protocol::Setting::ImageLayer& sent = *setting.add_image_layers();
    const PropertyState property{type, &sprite};
    field_filter.Paint({&property, 1}, kEverything, /*owned=*/false, *sent.mutable_properties());
    sent.set_z(layer.z);
    sent.set_repeat_x(layer.repeat_x);
    sent.set_repeat_y(layer.repeat_y);
  }
  return setting;
}

}  // namespace realmkeep::ghost

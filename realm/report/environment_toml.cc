#include "realm/report/environment_toml.h"

#include <fmt/core.h>

#include <vector>

#include "dungeon/schema/value.h"
#include "proto/properties.pb.h"
#include "realm/report/toml_text.h"

namespace realmkeep {
namespace {

std::string TableOf(const Environment::ImageLayer& layer) {
  proto::Sprite sprite;
  if (!sprite.ParseFromString(layer.sprite)) return "";
  std::vector<const FieldDescriptor*> fields;
  proto::Sprite::GetReflection()->ListFields(sprite, &fields);
  std::vector<std::string> entries;
  for (const FieldDescriptor* field : fields) {
    if (const auto text = toml_text::Of(ReadField(sprite, *field), [](auto /*loss*/) {})) {
      entries.push_back(fmt::format("{} = {}", field->name(), *text));
    }
  }
  return fmt::format("\n[[image_layer]]\nSprite = {}\nz = {}\nrepeat_x = {}\nrepeat_y = {}\n",
                     toml_text::Table(entries), layer.z, layer.repeat_x, layer.repeat_y);
}

}  // namespace

std::string KeysOf(const Environment& environment) {
  std::string keys;
  if (environment.light != Environment::Light::kOutdoors) {
    keys += fmt::format("light = \"{}\"\n",
                        Environment::kLightNames[static_cast<size_t>(environment.light)]);
  }
  const uint32_t width = environment.tile_width, height = environment.tile_height;
  if (width == 0) return keys;
  return keys + (width == height ? fmt::format("tile_size = {}\n", width)
                                 : fmt::format("tile_size = [{}, {}]\n", width, height));
}

std::string TablesOf(const Environment& environment) {
  std::string tables;
  for (const Environment::ImageLayer& layer : environment.image_layers) tables += TableOf(layer);
  for (const auto& [dungeon, origin, area] : environment.neighbours) {
    tables += fmt::format("\n[[neighbour]]\ndungeon = {}\nat = [{}, {}]\n",
                          toml_text::String(dungeon), origin.x, origin.y);
  }
  return tables;
}

}  // namespace realmkeep

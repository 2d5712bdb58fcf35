#include "dungeon/properties/standard.h"

#include "dungeon/interaction/manager.h"
#include "dungeon/kit/kit.h"
#include "dungeon/kit/manners.h"
#include "dungeon/properties/appearance.h"
#include "dungeon/properties/carrying.h"
#include "dungeon/properties/obstacle.h"
#include "dungeon/properties/portal.h"
#include "dungeon/properties/wander.h"

namespace realmkeep {

PropertyRegistry StandardProperties() {
  PropertyRegistry registry;
  registry.Add<Container>();
  registry.Add<Graphic>();
  registry.Add<Marker>();
  registry.Add<Name>();
  registry.Add<Obstacle>();
  registry.Add<Opaque>();
  registry.Add<Portable>();
  registry.Add<Portal>();
  registry.AddReplaceable<Sprite>();
  registry.AddReplaceable<Animations>();
  registry.Add<Wander>();
  kit::Register(registry);
  registry.AddReplaceable<kit::Conduct>();
  registry.AddReplaceable<interaction::Chains>();
  registry.AddReplaceable<interaction::Interactions>();
  return registry;
}

}  // namespace realmkeep

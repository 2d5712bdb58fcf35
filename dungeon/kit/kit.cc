#include "dungeon/kit/kit.h"

#include "dungeon/kit/area.h"
#include "dungeon/kit/attributes.h"
#include "dungeon/kit/barrier.h"
#include "dungeon/kit/channels.h"
#include "dungeon/kit/cooldowns.h"
#include "dungeon/kit/doors.h"
#include "dungeon/kit/effects.h"
#include "dungeon/kit/equipment.h"
#include "dungeon/kit/facing.h"
#include "dungeon/kit/gifts.h"
#include "dungeon/kit/health.h"
#include "dungeon/kit/light.h"
#include "dungeon/kit/party.h"
#include "dungeon/kit/pursuit.h"
#include "dungeon/kit/spawner.h"
#include "dungeon/kit/speech.h"
#include "dungeon/kit/stacks.h"
#include "dungeon/kit/wear.h"

namespace realmkeep::kit {

void Register(PropertyRegistry& registry) {
  registry.AddReplaceable<Area>();
  registry.AddReplaceable<Attributes>();
  registry.AddReplaceable<Barrier>();
  registry.AddReplaceable<Channels>();
  registry.AddReplaceable<Chase>();
  registry.AddReplaceable<Cooldowns>();
  registry.AddReplaceable<Door>();
  registry.AddReplaceable<Effects>();
  registry.AddReplaceable<Equipment>();
  registry.AddReplaceable<Equippable>();
  registry.AddReplaceable<Facing>();
  registry.AddReplaceable<Flee>();
  registry.AddReplaceable<GiftOffers>();
  registry.AddReplaceable<Health>();
  registry.AddReplaceable<Key>();
  registry.AddReplaceable<Light>();
  registry.AddReplaceable<Listener>();
  registry.AddReplaceable<Lock>();
  registry.AddReplaceable<Offspring>();
  registry.AddReplaceable<Party>();
  registry.AddReplaceable<Property<proto::Plural>>();
  registry.AddReplaceable<Quality>();
  registry.AddReplaceable<Spawner>();
  registry.AddReplaceable<Stack>();
  registry.AddReplaceable<Wear>();
}

}  // namespace realmkeep::kit

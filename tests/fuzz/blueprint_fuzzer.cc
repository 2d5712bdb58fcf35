// The input is a proto::Delivery. A traveller that is refused must leave nothing behind. One that
// arrives must run, save, load, and make a blueprint that can be read in turn.

#include <google/protobuf/stubs/logging.h>

#include <cstddef>
#include <cstdint>

#include "dungeon/save/blueprint.h"
#include "proto/object.pb.h"
#include "tests/fuzz/lone_dungeon.h"

namespace realmkeep::fuzz {
namespace {

constexpr int kMostTimersToFire = 8;

std::shared_ptr<const Catalog> MakeCatalog() {
  PrototypeSpec rat{.name = "rat"};
  for (const char* name : {"Name", "Obstacle", "Wander"}) {
    rat.patches.push_back({.type = StandardTypes()->Find(name)});
  }
  return Catalog::Create(StandardTypes(), {rat}, nullptr).value();
}

void Receive(const proto::Delivery& delivery) {
  static const std::shared_ptr<const Catalog> catalog = MakeCatalog();
  LoneDungeon dungeon(catalog), next(catalog);
  DungeonCore& core = dungeon.core;
  size_t arrived = 0;
  core.Activate({}, [&] { arrived = core.travel.Arrive(delivery).value_or(0); });
  RK_CHECK(core.object_count() == arrived);
  if (arrived == 0) return;

  const Time hour_later{std::chrono::hours(1)};
  for (int i = 0; i < kMostTimersToFire && core.timers.next_due() <= hour_later; ++i) {
    core.FireTimer(hour_later);
  }
  dungeon.CheckSaveLoads();

  proto::Blueprint blueprint;
  core.Activate(hour_later, [&] {
    TakeBlueprint(core.table, core.tree, core.Resolve(core.Objects().front()), {}, blueprint);
  });
  next.core.Activate({}, [&] {
    MustSucceed(Materialize(next.core.table, next.core.funnel, blueprint, {}, {}).status());
  });
  RK_CHECK(next.core.object_count() == arrived);
}

}  // namespace
}  // namespace realmkeep::fuzz

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const google::protobuf::LogSilencer quiet;
  realmkeep::proto::Delivery delivery;
  if (delivery.ParseFromArray(data, static_cast<int>(size))) realmkeep::fuzz::Receive(delivery);
  return 0;
}

#include "realm/trial/couriers.h"

#include <google/protobuf/arena.h>

#include <algorithm>
#include <thread>

#include "dungeon/core.h"
#include "dungeon/property.h"
#include "dungeon/save/blueprint.h"
#include "proto/properties.pb.h"
#include "proto/serialized.h"
#include "proto/trial.pb.h"
#include "realm/report/audit.h"
#include "realm/store/memory_store.h"
#include "realm/store/sqlite_store.h"

namespace realmkeep::trial {
namespace {

using proto::trial::Courier;

std::string NameOf(uint64_t dungeon) { return fmt::format("d{}", dungeon); }

// An object whose three properties all differ from its prototype's.
ObjectSpec Thing(const Content& content, std::string prototype, int number) {
  proto::Name name;
  name.set_text(fmt::format("{} number {}", prototype, number));
  proto::Graphic graphic;
  graphic.set_color(fmt::format("#{:06x}", number));
  proto::Container container;
  container.set_capacity(100 + number);
  return {.prototype = std::move(prototype),
          .patches = {content.With(container), content.With(graphic), content.With(name)},
          .contents = std::vector<ObjectSpec>()};
}

// Eleven objects: a courier with two bags of four items.
ObjectSpec Traveller(const Content& content, int number) {
  ObjectSpec courier = Thing(content, "courier", number);
  for (int bag = 0; bag < 2; ++bag) {
    auto& items = *courier.contents->emplace_back(Thing(content, "item", number)).contents;
    items.assign(4, Thing(content, "item", number));
  }
  return courier;
}

// The Courier property, with what its handlers share. They only read it, apart from the atomics.
class Route {
 public:
  Route(const CourierOptions& options, Histogram& latency) : options_(options), latency_(latency) {}

  Game MakeGame() {
    Game game{.author = [this](Content& content) { Author(content); }};
    const auto on_arrived = [this](auto& self, auto& arrival) {
      if (arrival.traveller == self.object()) OnArrived(Ref<Courier>(self));
    };
    // It is refused only while storage is behind, so it waits a little.
    const auto on_refused = [](auto& self, auto& refusal) {
      if (refusal.traveller == self.object()) self.After(Milliseconds(5));
    };
    const auto on_timer = [this](auto& self, auto&) { Leave(Ref<Courier>(self)); };
    game.properties.Add(
        {.name = "Courier",
         .compiled_state = &Courier::default_instance(),
         .handlers = {On<Arrived>(0, on_arrived), On<TransferRefused>(0, on_refused),
                      On<TimerFired>(kOwnObject, on_timer)}});
    return game;
  }

  void SetOff(Dungeon& dungeon) {
    for (const GameObject object : dungeon.Objects()) {
      if (const PropertyRef courier = object.Get("Courier")) courier.After({});
    }
  }

 private:
  static constexpr int kSide = 32;

  void Author(Content& content) const {
    const auto plain = {content.With(proto::Container()), content.With(proto::Graphic()),
                        content.With(proto::Name())};
    content.Define("item", plain);
    content.Define("courier", plain);
    MergePatch(content.prototypes.back().patches, content.With(Courier()));
    for (int i = 0; i < options_.dungeons; ++i) content.plans[NameOf(i)];
    for (int i = 0; i < options_.travellers; ++i) {
      content.Place(NameOf(i % options_.dungeons), Traveller(content, i),
                    {i % kSide, i / kSide % kSide});
    }
  }

  void OnArrived(Ref<Courier> self) {
    latency_.Add(clock_->Now().time_since_epoch() - Duration(self->left_at_us()));
    if (options_.soak) Barter(self.object());
    Leave(self);
  }

  // Picks up what lies on its cell, and leaves something else there.
  static void Barter(GameObject courier) {
    Random& random = courier.dungeon().random();
    const std::vector<GameObject> held = courier.children();
    const GameObject pocket = held.empty() ? courier : held[random.Below(held.size())];
    for (const GameObject found : courier.dungeon().ObjectsAt(courier.position())) {
      if (found.prototype() == "item")
        found.Move(Place::Inside(random.Below(2) ? pocket : courier));
    }
    const std::vector<GameObject> inner = pocket.children();
    if (!inner.empty()) inner[random.Below(inner.size())].Move(courier.position());
  }

  void Leave(Ref<Courier> self) const {
    Random& random = self.dungeon().random();
    Destination to{.at = {static_cast<int32_t>(random.Below(kSide)),
                          static_cast<int32_t>(random.Below(options_.soak ? 1 : kSide))}};
    do {
      to.dungeon = NameOf(random.Below(options_.dungeons));
    } while (to.dungeon == self.dungeon().name());
    self.Edit().set_left_at_us(clock_->Now().time_since_epoch().count());
    self.object().Transfer(std::move(to));
  }

  const CourierOptions options_;
  Histogram& latency_;
  const std::shared_ptr<Clock> clock_ = MakeSystemClock();
};

absl::StatusOr<std::vector<ObjectId>> IdsIn(Store& store) {
  RK_ASSIGN_OR_RETURN(const SavedRealm saved, SavedRealm::Open(store));
  return SavedIds(saved);
}

}  // namespace

absl::StatusOr<std::vector<ObjectId>> SavedIds(const SavedRealm& saved) {
  RK_ASSIGN_OR_RETURN(Audit audit, AuditRealm(saved));
  return std::move(audit.ids);
}

absl::Status CompareIds(const std::vector<ObjectId>& expected, const std::vector<ObjectId>& found) {
  if (const auto twin = std::ranges::adjacent_find(found); twin != found.end()) {
    return Damaged("{} is doubled", twin->ToString());
  }
  const auto [wanted, got] = std::ranges::mismatch(expected, found);
  if (wanted != expected.end() && (got == found.end() || *wanted < *got)) {
    return Damaged("{} is lost", wanted->ToString());
  }
  return got == found.end() ? absl::OkStatus() : Damaged("{} came from nowhere", got->ToString());
}

absl::Status RunCouriers(const CourierOptions& options, CourierResult& result) {
  if (options.dungeons < 2) return Invalid("travellers need at least two dungeons");
  const ScratchFolder folder;
  RK_ASSIGN_OR_RETURN(const auto store, OpenSqliteStore(folder.path() / "realm.db"));
  Route route(options, result.latency);
  RK_ASSIGN_OR_RETURN(auto realm, Boot(ThreadedSetup(store, options.workers), route.MakeGame()));
  RK_RETURN_IF_ERROR(Finish([&](Realm::Done done) { realm->Save(std::move(done)); }));
  RK_ASSIGN_OR_RETURN(const std::vector<ObjectId> expected, IdsIn(*store));
  result.objects = expected.size();
  const auto audit = [&]() -> absl::Status {
    ++result.audits;
    RK_ASSIGN_OR_RETURN(const std::vector<ObjectId> found, IdsIn(*store));
    return CompareIds(expected, found);
  };

  const Clock& clock = *realm->node.clock;
  const Time start = clock.Now();
  const Time end = start + options.duration;
  for (const std::string& name : realm->DungeonNames()) {
    RK_RETURN_IF_ERROR(realm->Post(name, [&](Dungeon& dungeon) { route.SetOff(dungeon); }));
  }
  while (clock.Now() < end) {
    std::this_thread::sleep_for(std::min<Duration>(end - clock.Now(), Milliseconds(1000)));
    if (options.soak) RK_RETURN_IF_ERROR(audit());
  }
  // Timed until it is durable, or a backlog in the journal would count as speed.
  RK_RETURN_IF_ERROR(Finish([&](Realm::Done done) { realm->Shutdown(std::move(done)); }));
  result.seconds = std::chrono::duration<double>(clock.Now() - start).count();
  result.transfers = realm->node.telemetry.transfers;
  result.compactions = realm->node.journal.compactions();
  realm.reset();

  Histogram after_restart;
  Route resumed(options, after_restart);
  RK_ASSIGN_OR_RETURN(realm, Boot(ThreadedSetup(store, options.workers), resumed.MakeGame()));
  RK_RETURN_IF_ERROR(Finish([&](Realm::Done done) { realm->Save(std::move(done)); }));
  RK_RETURN_IF_ERROR(Finish([&](Realm::Done done) { realm->Shutdown(std::move(done)); }));
  realm.reset();
  return audit();
}

absl::StatusOr<double> MeasureBareRoundTrips(Duration duration) {
  Histogram unused;
  Route route({.dungeons = 2, .travellers = 1}, unused);
  SimulatedRealm realm(route.MakeGame(), {.store = std::make_shared<MemoryStore>()});
  RK_RETURN_IF_ERROR(realm.Boot());
  // Nothing else runs until the realm is told to, so this thread may use the dungeons directly.
  DungeonCore* cores[2] = {};
  for (int i = 0; i < 2; ++i) {
    RK_RETURN_IF_ERROR(
        realm.In(NameOf(i), [&](Dungeon& here) { cores[i] = &DungeonCore::Of(here); }));
  }

  const auto clock = MakeSystemClock();
  const Time start = clock->Now();
  uint64_t trips = 0;
  absl::Status status;
  for (; status.ok() && clock->Now() < start + duration; ++trips) {
    DungeonCore& from = *cores[trips % 2];
    DungeonCore& to = *cores[1 - trips % 2];
    google::protobuf::Arena arena;
    auto& sent = *google::protobuf::Arena::CreateMessage<proto::Blueprint>(&arena);
    auto& received = *google::protobuf::Arena::CreateMessage<proto::Blueprint>(&arena);
    from.Activate({}, [&] {
      TakeBlueprint(from.table, from.tree, 0, {}, sent);
      from.funnel.Destroy(0);
    });
    received.ParseFromString(Serialized(sent));
    to.Activate({}, [&] { status = Materialize(to.table, to.funnel, received, {}, {}).status(); });
  }
  RK_RETURN_IF_ERROR(status);
  return static_cast<double>(trips) / std::chrono::duration<double>(clock->Now() - start).count();
}

}  // namespace realmkeep::trial

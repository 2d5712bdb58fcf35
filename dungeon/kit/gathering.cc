#include "dungeon/kit/gathering.h"

#include <algorithm>
#include <span>
#include <vector>

#include "dungeon/kit/common.h"
#include "dungeon/kit/likeness.h"
#include "dungeon/kit/queries.h"
#include "dungeon/kit/stacks.h"
#include "dungeon/properties/carrying.h"
#include "dungeon/rules/packs.h"

namespace realmkeep::kit {
namespace {

// The timers of a Stack.
constexpr std::string_view kGatherTimer = "gather";
constexpr std::string_view kStowTimer = "stow";
constexpr std::string_view kDivideTimer = "divide";

// Each call of a content test is an activation, and no time passes between them. So a test can
// spawn a stack and then write its fields, as a handler can.
constexpr Duration kGatherAfterSpawn = Milliseconds(50);

// While it lies about, a spawner counts it, and would make another in its stead without end.
bool IsCountedBySpawner(GameObject stack) {
  const auto origin = StateOf<proto::Offspring>(stack);
  if (!origin || stack.parent()) return false;
  const auto spawner = StateOf<proto::Spawner>(FindById(stack, origin->spawner()));
  return spawner && Contains(spawner->offspring(), stack.id().ToString());
}

// The other stacks of its prototype that it has met. What a script keeps inside an object that is
// no Container stays apart, as the lots of an auction must; and so does what flies past.
std::vector<GameObject> KinBeside(GameObject stack) {
  const GameObject holder = stack.parent();
  if (!stack.Get<Stack>() || (holder ? !holder.Get<Container>() : !stack.Get<Portable>()))
    return {};
  std::vector<GameObject> kin =
      holder ? holder.children() : stack.dungeon().ObjectsAt(stack.position());
  std::erase_if(kin, [&](GameObject other) {
    return other == stack || other.prototype() != stack.prototype();
  });
  return kin;
}

void PourInto(GameObject stack, std::span<const GameObject> others) {
  if (IsCountedBySpawner(stack) || Contains(EquippedItems(stack.parent()), stack)) return;
  for (const GameObject other : others) {
    if (stack && other.prototype() == stack.prototype()) Merge(stack, other).IgnoreError();
  }
}

bool IsOverfull(GameObject holder) {
  const auto container = holder.Get<Container>();
  return container && holder.children().size() > container->capacity();
}

bool OverfillsPack(GameObject item) {
  return CarrierOf(item.parent()) && IsOverfull(item.parent());
}

void SpillIfNoRoom(GameObject item) {
  if (!OverfillsPack(item)) return;
  TellSentence(CarrierOf(item),
               PhrasesOf(item).Text("kit.carry.spills", {{"thing", TheWhole(item)}}));
  item.Move(item.position());
}

// A full container has let it in on its word that it needs no room, so there it cannot wait.
void Meet(const Stack::Self& stack) {
  if (KinBeside(stack.object()).empty()) return;
  if (IsOverfull(stack.object().parent())) return Gather(stack.object());
  stack.After(Duration::zero(), kGatherTimer);
}

void Divide(const Stack::Self& stack) {
  for (size_t parts = 0; parts < limits::kMaxKitEntries && stack->count() > stack->max(); ++parts) {
    const absl::StatusOr<GameObject> part =
        SplitOff(stack.object(), std::min(stack->count() - stack->max(), stack->max()));
    if (!part.ok()) return;
    SpillIfNoRoom(*part);
  }
}

}  // namespace

void Stack::Subscribe(Subscriptions& on) { on.Hear<&OnJoins>(kOwnObject); }

void Stack::OnEdited(Self self) {
  if (self->count() > self->max()) self.After(Duration::zero(), kDivideTimer);
}

void Stack::OnMoved(Self self, const Moved& move) {
  if (move.mover == self.object()) Meet(self);
}

void Stack::OnArrived(Self self, const Arrived& arrival) {
  if (arrival.traveller == self.object()) Meet(self);
}

void Stack::OnTimer(Self self, const TimerFired& timer) {
  if (timer.name == kDivideTimer) return Divide(self);
  Gather(self.object());
  if (timer.name == kStowTimer) SpillIfNoRoom(self.object());
}

Verdict Stack::OnJoins(Self self, const Joins& joins) {
  return WouldJoin(WholeOf(self.object()), joins.holder) ? Verdict::kCancel : Verdict::kAllow;
}

bool WouldJoin(const Lot& lot, GameObject holder) {
  if (!lot.thing.Get<Stack>()) return false;
  int64_t room = 0;
  for (const GameObject other : holder.children()) {
    const auto stack = other.Get<Stack>();
    if (!stack || other == lot.thing || stack->count() == 0 || !MayMerge(lot.thing, other))
      continue;
    room += std::max<int64_t>(int64_t{stack->max()} - stack->count(), 0);
  }
  return room >= lot.count;
}

void Gather(GameObject stack) {
  if (!stack.Get<Stack>()) return;
  stack.Get<Stack>().StopTimer(kGatherTimer);
  PourInto(stack, KinBeside(stack));
}

// A stack that is split keeps its place ahead of the part, which is mixed. So neither is touched.
void GatherPack(GameObject holder) {
  if (!holder.Get<Container>()) return;
  std::vector<GameObject> earlier;
  for (const GameObject item : holder.children()) {
    GatherPack(item);
    if (!item.Get<Stack>()) continue;
    if (!IsMixed(item)) PourInto(item, earlier);
    if (item && earlier.size() < limits::kMaxKitEntries) earlier.push_back(item);
  }
}

void Stow(GameObject made) {
  if (!OverfillsPack(made)) {
    if (!KinBeside(made).empty()) made.Get<Stack>().After(kGatherAfterSpawn, kGatherTimer);
  } else if (WouldJoin(WholeOf(made), made.parent())) {
    made.Get<Stack>().After(Duration::zero(), kStowTimer);
  } else {
    SpillIfNoRoom(made);
  }
}

}  // namespace realmkeep::kit

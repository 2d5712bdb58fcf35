#include "dungeon/kit/stacks.h"

#include <algorithm>
#include <vector>

#include "dungeon/border/chronicle.h"
#include "dungeon/kit/common.h"
#include "dungeon/kit/likeness.h"
#include "dungeon/kit/lots.h"
#include "dungeon/properties/carrying.h"

namespace realmkeep::kit {

namespace {

std::vector<GameObject> InstancesIn(GameObject holder, std::string_view prototype) {
  std::vector<GameObject> items = ContentsOf(holder);
  std::erase_if(items, [&](GameObject item) { return item.prototype() != prototype; });
  return items;
}

int64_t Total(const std::vector<GameObject>& items) {
  int64_t total = 0;
  for (const GameObject item : items) total += CountOf(item);
  return total;
}

bool IsFull(GameObject holder) {
  const auto container = holder.Get<Container>();
  return container && holder.children().size() >= container->capacity();
}

}  // namespace

absl::Status Stack::Validate(const State& state) {
  RK_RETURN_IF_ERROR(CheckPositive("count", state.count()));
  return CheckPositive("max", state.max());
}

absl::StatusOr<GameObject> Split(GameObject stack, int64_t count) {
  const bool divides = count > 0 && count < CountOf(stack);
  if (divides && IsFull(stack.parent())) return Refusal(stack, "kit.stack.no_room");
  return SplitOff(stack, count);
}

absl::StatusOr<GameObject> SplitOff(GameObject stack, int64_t count) {
  if (!stack) return Gone(stack);
  RK_RETURN_IF_ERROR(CheckPositive("the count", count));
  const auto whole = stack.Get<Stack>();
  absl::Status indivisible = Refusal(stack, "kit.stack.indivisible");
  if (!whole) return indivisible;
  if (count >= whole->count())
    return PhrasesOf(stack).Refusal("kit.stack.too_few", {{"count", whole->count()}});

  Savepoint savepoint(stack.dungeon());
  whole.Edit().set_count(whole->count() - count);
  proto::Stack part = *whole;
  part.set_count(count);
  part.set_mixed(true);
  RK_ASSIGN_OR_RETURN(const GameObject made,
                      stack.dungeon().Spawn(stack.prototype(), stack.place()));
  CopyTraits(stack, made);
  if (!made.Add<Stack>(part).ok() || !AreAlike(stack, made)) return indivisible;
  Chronicle(TraceEvent::kSplit, made, {.other = stack, .count = count});
  savepoint.Keep();
  return made;
}

absl::Status Merge(GameObject from, GameObject into) {
  if (!from || !into) return Gone(from ? from : into);
  const auto source = from.Get<Stack>(), target = into.Get<Stack>();
  if (from == into || !source || !target || !MayMerge(from, into)) {
    return Refusal(into, "kit.stack.unlike");
  }
  // An empty stack is on its way out, and would take along whatever it was given.
  if (target->count() == 0) return Gone(into);
  if (target->count() >= target->max()) return Refusal(into, "kit.stack.full");
  const uint32_t moved = std::min(source->count(), target->max() - target->count());
  target.Edit().set_count(target->count() + moved);
  target.Edit().set_mixed(true);
  source.Edit().set_count(source->count() - moved);
  Chronicle(TraceEvent::kMerged, from, {.other = into, .count = moved});
  if (source->count() == 0) from.Remove(Cause::kRule, into);
  return absl::OkStatus();
}

bool IsMixed(GameObject object) {
  const auto stack = object.Get<Stack>();
  return stack && stack->mixed();
}

int64_t Count(GameObject holder, std::string_view prototype) {
  return Total(InstancesIn(holder, prototype));
}

absl::Status Spend(GameObject holder, std::string_view prototype, int64_t count) {
  if (!holder) return Gone(holder);
  if (count < 0) return Invalid("the count must not be negative");
  std::vector<GameObject> items = InstancesIn(holder, prototype);
  std::erase_if(items, [](GameObject item) { return !item.children().empty(); });
  if (const int64_t total = Total(items); total < count) {
    const std::string price = CountedInstances(holder.dungeon(), prototype, count);
    return PhrasesOf(holder).Refusal("kit.stack.cannot_pay", {{"price", price}, {"count", total}});
  }
  // The counts are all settled before a removal lets any handler run.
  std::vector<GameObject> used_up;
  for (const GameObject item : items) {
    if (count == 0) break;
    const int64_t had = CountOf(item), taken = std::min(count, had);
    if (const auto stack = item.Get<Stack>()) stack.Edit().set_count(had - taken);
    if (taken == had) used_up.push_back(item);
    count -= taken;
  }
  for (const GameObject item : used_up) item.Remove(Cause::kRule, holder);
  return absl::OkStatus();
}

}  // namespace realmkeep::kit

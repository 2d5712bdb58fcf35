#include "dungeon/interaction/interactions.h"

#include "dungeon/interaction/manager.h"
#include "dungeon/kit/common.h"

namespace realmkeep::interaction {
namespace {

absl::StatusOr<std::string> Begin(GameObject actor, std::string_view what, GameObject target,
                                  int64_t hold_ms, double patience_ms) {
  if (hold_ms < kUntilReleased) return Invalid("a hold must not be negative");
  RK_ASSIGN_OR_RETURN(Request plan, Plan(actor, what, target));
  plan.hold_ms = hold_ms == kUntilReleased ? kForever : static_cast<double>(hold_ms);
  return Launch(actor, std::move(plan), patience_ms);
}

}  // namespace

absl::StatusOr<std::string> Start(GameObject actor, std::string_view what, GameObject target,
                                  int64_t hold_ms) {
  return Begin(actor, what, target, hold_ms, 0);
}

absl::StatusOr<std::string> Queue(GameObject actor, std::string_view what, GameObject target,
                                  int64_t hold_ms) {
  return Begin(actor, what, target, hold_ms, limits::kMaxTimerDelayMs);
}

void Release(GameObject actor, std::string_view type) {
  if (!Activities(actor).empty()) ReleaseInput(actor, type, {});
}

bool Cancel(GameObject actor, std::string_view which) {
  bool any = false;
  Manage(actor.Get<Chains>(), [&](Machine& machine, const chains::State& state) {
    any = machine.Cancel(std::string(which));
    for (const Chain& chain : state.chains()) {
      if (chain.type() == which || NameOf(chain) == which) any |= machine.Cancel(chain.id());
    }
  });
  return any;
}

void Clear(GameObject actor) {
  Manage(actor.Get<Chains>(), [](Machine& machine, chains::State& state) {
    for (const Chain& chain : state.chains()) {
      if (!IsPassive(chain.type())) machine.Cancel(chain.id());
    }
    state.clear_cooldowns();
  });
}

std::vector<Activity> Activities(GameObject actor) {
  std::vector<Activity> activities;
  const auto chains = actor.Get<Chains>();
  if (!chains) return activities;
  for (const Chain& chain : chains->state().chains()) {
    if (!IsLive(chain) || chain.frames().empty()) continue;
    const chains::Frame& frame = *chain.frames().rbegin();
    activities.push_back({chain.id(), std::string(NameIn(frame.root())), chain.type(),
                          chain.phase() == Chain::QUEUED, frame.counter(), chain.index()});
  }
  return activities;
}

std::vector<Tooltip> Tooltips(GameObject object) {
  std::vector<Tooltip> tooltips;
  for (const std::string_view type : kTypes) {
    const Root* const root = Offered(object, type);
    if (root == nullptr) continue;
    tooltips.push_back(
        {std::string(type), root->label(), {root->summary().begin(), root->summary().end()}});
  }
  return tooltips;
}

}  // namespace realmkeep::interaction

// Which chains may run side by side, and when one that is queued gets its turn.

#include <algorithm>

#include "base/limits.h"
#include "dungeon/interaction/machine/machine.h"

namespace realmkeep::interaction {

// "equipped" also names "equipped:hand".
bool Machine::Badge::IsAmong(const google::protobuf::RepeatedPtrField<std::string>& names) const {
  return std::ranges::any_of(names, [this](const std::string& each) {
    return each == type || each == name || each == type.substr(0, type.find(':'));
  });
}

// A fork answers only for the step that it is at.
Machine::Clash Machine::ClashOf(const Chain& running, Badge newcomer,
                                const chains::Rules& rules) const {
  if (running.phase() != Chain::RUNNING) return Clash::kNone;
  bool blocks = false, yields = false;
  const auto weigh = [&](const chains::Rules& own) {
    blocks |= newcomer.IsAmong(own.blocks());
    yields |= newcomer.IsAmong(own.interrupted_by());
  };
  if (const Operation* const operation = CurrentOperation(running)) weigh(operation->rules());
  if (!IsFork(running)) {
    blocks |= running.type() == newcomer.type && running.type() != "held";
    for (const chains::Frame& frame : running.frames()) {
      if (const Root* const root = host_.Find(frame.root())) weigh(root->rules());
      const Badge badge{running.type(), NameIn(frame.root())};
      blocks |= badge.IsAmong(rules.blocked_by());
      yields |= badge.IsAmong(rules.interrupts());
    }
  }
  return yields ? Clash::kInterrupted : blocks ? Clash::kBlocked : Clash::kNone;
}

std::optional<Hindrance> Machine::Judge(const std::string& type, const Root& root) const {
  const chains::State& all = state();
  for (const chains::Cooldown& cooldown : all.cooldowns()) {
    if (cooldown.name() == root.name()) {
      return Hindrance{Hindrance::kCoolingDown, cooldown.until() - all.now()};
    }
  }
  for (const Chain& chain : all.chains()) {
    if (ClashOf(chain, {type, root.name()}, root.rules()) == Clash::kBlocked) return Hindrance{};
  }
  return std::nullopt;
}

std::optional<Hindrance> Machine::Start(const Request& request, double patience_ms) {
  const Root& root = *host_.Find(request.root);
  const std::optional<Hindrance> hindrance = Judge(request.type, root);
  const auto is_in_line = [&](const Chain& chain) {
    return chain.phase() == Chain::QUEUED && chain.type() == request.type;
  };
  if (hindrance && (patience_ms == 0 || hindrance->left_ms > patience_ms)) return hindrance;
  if (hindrance &&
      std::ranges::count_if(state().chains(), is_in_line) >= limits::kMaxQueuedChains) {
    return hindrance;
  }
  if (std::ranges::count(state().chains(), false, &Chain::noticed) >= limits::kMaxChains) {
    return Hindrance{Hindrance::kFull};
  }

  const double now = state().now();
  Chain& chain = *state().add_chains();
  chain.set_id(request.id);
  chain.set_type(request.type);
  chain.set_phase(Chain::QUEUED);
  chain.add_frames()->set_root(request.root);
  chain.mutable_frames(0)->set_item(request.item);
  chain.set_aim(request.aim);

  chain.set_pressed(now);
  chain.set_held_until(std::min(now + request.hold_ms, kForever));
  chain.set_wake(now + patience_ms);
  if (!hindrance) Begin(chain, root);
  return std::nullopt;
}

void Machine::Begin(Chain& chain, const Root& root) {
  for (const Chain& other : state().chains()) {
    if (ClashOf(other, {chain.type(), root.name()}, root.rules()) == Clash::kInterrupted) {
      Cancel(other.id());
    }
  }
  chain.set_phase(Chain::RUNNING);
  chain.set_wake(state().now());
  Cool(root);
}

bool Machine::AdmitOne() {
  for (Chain& chain : *state().mutable_chains()) {
    if (chain.phase() != Chain::QUEUED || chain.frames().empty()) continue;
    const Root* const root = host_.Find(chain.frames(0).root());
    if (root == nullptr || Judge(chain.type(), *root)) continue;
    Begin(chain, *root);
    return true;
  }
  return false;
}

// For a chain that comes to a step with these rules. False if it is blocked.
bool Machine::Displace(const Chain& chain, const chains::Rules& rules) {
  const auto is_named = [&](const Chain& other, const auto& names) {
    return other.phase() == Chain::RUNNING && !IsFork(other) && &other != &chain &&
           !chain.id().starts_with(other.id() + '/') &&
           Badge{other.type(), NameOf(other)}.IsAmong(names);
  };
  for (const Chain& other : state().chains()) {
    if (is_named(other, rules.blocked_by())) return false;
  }
  for (const Chain& other : state().chains()) {
    if (is_named(other, rules.interrupts())) Cancel(other.id());
  }
  return true;
}

bool Machine::Blocks(std::string_view what) const {
  return std::ranges::any_of(state().chains(), [&](const Chain& chain) {
    return ClashOf(chain, {what, what}, chains::Rules::default_instance()) == Clash::kBlocked;
  });
}

void Machine::Interrupt(std::string_view what) {
  for (const Chain& chain : state().chains()) {
    if (ClashOf(chain, {what, what}, chains::Rules::default_instance()) == Clash::kInterrupted) {
      Cancel(chain.id());
    }
  }
}

bool Machine::Cools(std::string_view name) const {
  return std::ranges::count(state().cooldowns(), name, &chains::Cooldown::name) > 0;
}

void Machine::Cool(const Root& root) {
  if (root.cooldown_ms() == 0) return;
  chains::Cooldown& cooldown = *state().add_cooldowns();
  cooldown.set_name(root.name());
  cooldown.set_until(state().now() + root.cooldown_ms());
}

}  // namespace realmkeep::interaction

// The machine's clock, and what reaches its chains from outside.

#include "dungeon/interaction/machine/machine.h"

#include <algorithm>

#include "base/limits.h"

namespace realmkeep::interaction {
namespace {

// Long enough for a client to hear of the end, though a packet or two be lost.
constexpr double kLingerMs = 1000;
constexpr int kMostLingering = 12;

bool IsUnnoticed(const Chain& chain) { return !IsLive(chain) && !chain.noticed(); }

}  // namespace

std::string_view NameOf(const Chain& chain) {
  return chain.frames().empty() ? "" : NameIn(chain.frames(0).root());
}

bool Machine::Advance(double now) {
  while (true) {
    // A notice counts as a step, since its hearers may start and end chains for ever.
    if (std::ranges::any_of(state().chains(), IsUnnoticed)) {
      if (!host_.TakeStep()) return false;
      NoticeOne();
      continue;
    }
    if (AdmitOne()) continue;
    const double due = NextDue();
    if (due > now) break;
    state().set_now(std::max(state().now(), due));

    auto& cooldowns = *state().mutable_cooldowns();
    if (const auto over = std::ranges::find(cooldowns, due, &chains::Cooldown::until);
        over != cooldowns.end()) {
      cooldowns.erase(over);
      continue;
    }
    auto& all = *state().mutable_chains();
    const auto chain = std::ranges::find(all, due, &Chain::wake);
    if (chain->phase() == Chain::QUEUED) {
      End(*chain, Chain::LAPSED);
    } else if (chain->phase() != Chain::RUNNING) {
      all.erase(chain);
    } else if (host_.TakeStep()) {
      RunStep(*chain);
    } else {
      return false;
    }
  }
  state().set_now(std::max(state().now(), now));
  return true;
}

double Machine::NextDue() const {
  double due = kForever;
  const chains::State& all = state();
  for (const Chain& chain : all.chains()) due = std::min(due, chain.wake());
  for (const chains::Cooldown& cooldown : all.cooldowns()) due = std::min(due, cooldown.until());
  return due;
}

void Machine::Release(std::string_view type, std::optional<double> held_ms) {
  const double now = state().now();
  for (Chain& chain : *state().mutable_chains()) {
    if (!IsLive(chain) || chain.held_until() <= now) continue;
    if (type.empty() ? IsPassive(chain.type()) : chain.type() != type) continue;
    const double claimed = held_ms && !chain.out_of_step() ? chain.pressed() + *held_ms : now;
    chain.set_held_until(std::min({chain.held_until(), claimed, now + limits::kMaxReleaseLeadMs}));

    if (IsCharging(chain) || (chain.phase() == Chain::QUEUED && chain.round() > 0)) {
      chain.set_wake(std::clamp(chain.held_until(), now, std::max(now, chain.wake())));
    }
  }
}

bool Machine::IsCharging(const Chain& chain) const {
  const Operation* const operation = CurrentOperation(chain);
  return chain.waiting() && operation != nullptr && operation->code() == Operation::CHARGE;
}

bool Machine::Cancel(const std::string& id) {
  const std::string forks = id + '/';
  bool any = false;
  for (Chain& chain : *state().mutable_chains()) {
    if (!IsLive(chain) || (chain.id() != id && !chain.id().starts_with(forks))) continue;
    End(chain, Chain::CANCELLED);
    any = true;
  }
  return any;
}

void Machine::Check(const chains::Guess& guess) {
  Chain* const chain = Find(guess.chain());
  if (chain == nullptr || chain->out_of_step()) return;
  const chains::Entry& guessed = guess.entry();
  if (guessed.index() >= chain->index()) {
    if (!IsLive(*chain)) return chain->set_out_of_step(true);
    if (chain->guesses_size() >= limits::kMaxTrailEntries) return;
    chains::Entry& kept = *chain->add_guesses();
    kept.set_index(guessed.index());
    kept.set_root(guessed.root());
    return kept.set_counter(guessed.counter());
  }
  const auto done = std::ranges::find(chain->trail(), guessed.index(), &chains::Entry::index);
  if (done == chain->trail().end()) return;
  chain->set_out_of_step(done->root() != guessed.root() || done->counter() != guessed.counter());
}

Chain* Machine::Find(const std::string& id) const {
  auto& all = *state().mutable_chains();
  const auto found = std::ranges::find(all, id, &Chain::id);
  return found != all.end() ? &*found : nullptr;
}

const Operation* Machine::CurrentOperation(const Chain& chain) const {
  if (chain.frames().empty()) return nullptr;
  const chains::Frame& frame = *chain.frames().rbegin();
  const Root* const root = host_.Find(frame.root());
  if (root == nullptr || std::cmp_greater_equal(frame.counter(), root->operations_size())) {
    return nullptr;
  }
  return &root->operations(static_cast<int>(frame.counter()));
}

void Machine::End(Chain& chain, Chain::Phase phase) const {
  chain.set_phase(phase);
  chain.set_waiting(false);
  chain.set_wake(state().now() + (is_predicted_ ? kLingerMs : 0));
  if (!chain.guesses().empty()) chain.set_out_of_step(true);
  chain.clear_guesses();
}

void Machine::NoticeOne() {
  auto& all = *state().mutable_chains();
  while (std::ranges::count_if(all, &Chain::noticed) >= kMostLingering) {
    all.erase(std::ranges::find_if(all, &Chain::noticed));
  }
  Chain& chain = *std::ranges::find_if(all, IsUnnoticed);
  chain.set_noticed(true);
  host_.OnEnded(Chain(chain));
}

}  // namespace realmkeep::interaction

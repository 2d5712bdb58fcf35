// What each operation does to its chain.

#include <fmt/core.h>

#include <algorithm>

#include "base/limits.h"
#include "dungeon/interaction/machine/machine.h"

namespace realmkeep::interaction {
namespace {

chains::Frame& FrameOf(Chain& chain) { return *chain.mutable_frames()->rbegin(); }

void GoOn(Chain& chain) { FrameOf(chain).set_counter(FrameOf(chain).counter() + 1); }

void Jump(Chain& chain, const Operation& operation, int label = 0) {
  FrameOf(chain).set_counter(operation.labels(label));
}

bool IsForWorld(const Operation& operation) {
  return operation.code() >= Operation::USE || operation.test() >= Operation::CARRIES;
}

bool IsHeld(const Chain& chain) { return chain.wake() < chain.held_until(); }

int StageOf(const Chain& chain, const Operation& charge) {
  const double until = std::min(chain.held_until(), chain.wake());
  int stage = 0;
  while (stage + 1 < charge.stages_size() && chain.since() + charge.stages(stage + 1) <= until) {
    ++stage;
  }
  return stage;
}

// One that follows from `chain`, and has the same input.
Chain Offshoot(const Chain& chain, std::string id) {
  Chain next;
  next.set_id(std::move(id));
  next.set_type(chain.type());
  next.set_aim(chain.aim());
  next.set_pressed(chain.pressed());
  next.set_held_until(chain.held_until());
  next.set_wake(chain.wake());
  return next;
}

}  // namespace

void Machine::RunStep(Chain& chain) {
  const Operation* const operation = CurrentOperation(chain);
  if (operation == nullptr) return End(chain, Chain::FAILED);
  if (chain.waiting() && operation->code() == Operation::WAIT) {
    chain.set_waiting(false);
    return GoOn(chain);
  }
  if (operation->code() == Operation::JUMP) return Jump(chain, *operation);
  if (!chain.waiting() && !Displace(chain, operation->rules())) return End(chain, Chain::FAILED);
  // A charge has its entry once its stage is known.
  if (operation->code() == Operation::CHARGE && !chain.waiting()) {
    chain.set_waiting(true);
    chain.set_since(chain.wake());
    return chain.set_wake(
        std::clamp(chain.held_until(), chain.wake(), chain.wake() + operation->ms()));
  }

  chains::Entry entry;
  entry.set_root(FrameOf(chain).root());
  entry.set_counter(FrameOf(chain).counter());
  entry.set_ok(true);
  if (IsForWorld(*operation)) return AskWorld(chain.id(), *operation, std::move(entry));
  Execute(chain, *operation, entry);
  Record(chain, std::move(entry));
  if (operation->code() == Operation::FAIL) End(chain, Chain::FAILED);
  if (operation->code() == Operation::END) Return(chain);
}

void Machine::Execute(Chain& chain, const Operation& operation, chains::Entry& entry) {
  auto& rounds = *FrameOf(chain).mutable_rounds();
  switch (operation.code()) {
    case Operation::WAIT:
      chain.set_waiting(true);
      chain.set_since(chain.wake());
      // From when it was due, not from now, so that lateness never adds up.
      return chain.set_wake(chain.wake() + operation.ms());
    case Operation::CHARGE:
      chain.set_waiting(false);
      entry.set_stage(StageOf(chain, operation));
      return Jump(chain, operation, static_cast<int>(entry.stage()));
    case Operation::CONDITION:
      entry.set_ok(Passes(chain, operation));
      return entry.ok() ? GoOn(chain) : Jump(chain, operation);
    case Operation::REPEAT:
      rounds.Add(0);
      return GoOn(chain);
    case Operation::NEXT: {
      const int64_t done = ++*rounds.rbegin();
      entry.set_ok((operation.amount() == 0 || done < operation.amount()) &&
                   (!operation.flag() || IsHeld(chain)));
      if (entry.ok()) return Jump(chain, operation);
      rounds.RemoveLast();
      return GoOn(chain);
    }
    case Operation::FORK:
      entry.set_ok(Fork(chain, operation));
      return Jump(chain, operation);
    default:
      return;
  }
}

void Machine::AskWorld(const std::string& id, const Operation& operation, chains::Entry entry) {
  const Chain before = *Find(id);
  const Outcome outcome = host_.Perform(before, operation);
  Chain* const chain = Find(before.id());
  if (chain == nullptr) return;
  entry.set_ok(outcome.ok);
  entry.mutable_targets()->Assign(outcome.targets.begin(), outcome.targets.end());
  if (chain->phase() != Chain::RUNNING) return Record(*chain, std::move(entry));

  if (operation.code() == Operation::SELECT) {
    *chain->mutable_targets() = entry.targets();
    chain->set_selected(true);
  }
  if (operation.code() == Operation::USE) {
    entry.set_ok(outcome.ok && Call(*chain, operation, outcome));
    if (!entry.ok()) GoOn(*chain);
  } else if (!operation.labels().empty() &&
             outcome.ok != (operation.code() == Operation::CONDITION)) {
    Jump(*chain, operation);
  } else {
    GoOn(*chain);
  }
  Record(*chain, std::move(entry));
}

bool Machine::Passes(Chain& chain, const Operation& condition) {
  if (condition.test() == Operation::TARGETS) return chain.targets_size() >= condition.amount();
  if (IsHeld(chain) || condition.test() == Operation::HELD) return IsHeld(chain);
  for (Chain& press : *state().mutable_chains()) {
    if (press.phase() != Chain::QUEUED || NameOf(press) != NameOf(chain)) continue;
    // The press becomes a part of this chain.
    chain.set_pressed(press.pressed());
    chain.set_held_until(press.held_until());
    End(press, Chain::FINISHED);
    press.set_noticed(true);
    return true;
  }
  return false;
}

bool Machine::Fork(const Chain& parent, const Operation& operation) {
  if (std::ranges::count(parent.id(), '/') >= limits::kMaxForkDepth) return false;
  const bool for_each = operation.on() == Operation::EACH_TARGET;
  const auto is_live_fork = [](const Chain& chain) { return IsLive(chain) && IsFork(chain); };
  for (int number = 0; number < (for_each ? parent.targets_size() : 1); ++number) {
    if (std::ranges::count_if(state().chains(), is_live_fork) >= limits::kMaxForks) return false;
    Chain fork = Offshoot(parent, fmt::format("{}/{}.{}", parent.id(), parent.index(), number));
    *fork.add_frames() = *parent.frames().rbegin();
    fork.set_origin(FrameOf(fork).counter());
    fork.set_selected(parent.selected());
    FrameOf(fork).clear_rounds();
    GoOn(fork);
    if (for_each) {
      fork.set_aim(parent.targets(number));
      fork.add_targets(parent.targets(number));
    } else {
      *fork.mutable_targets() = parent.targets();
    }
    *state().add_chains() = std::move(fork);
  }
  return true;
}

bool Machine::Call(Chain& chain, const Operation& operation, const Outcome& outcome) {
  const Root* const callee = host_.Find(outcome.root);
  if (callee == nullptr || Cools(callee->name())) return false;
  if (chain.frames_size() >= limits::kMaxChainCallDepth) return false;
  if (!Displace(chain, callee->rules())) return false;
  Cool(*callee);
  Jump(chain, operation);
  chain.add_frames()->set_root(outcome.root);
  FrameOf(chain).set_item(outcome.targets.front());
  return true;
}

void Machine::Return(Chain& chain) {
  if (chain.frames_size() > 1) return chain.mutable_frames()->RemoveLast();
  if (!IsFork(chain) && IsHeld(chain) && host_.Find(FrameOf(chain).root())->repeats()) {
    const std::string_view press = std::string_view(chain.id()).substr(0, chain.id().find('+'));
    Chain next = Offshoot(chain, fmt::format("{}+{}", press, chain.round() + 1));
    next.set_round(chain.round() + 1);
    next.set_phase(Chain::QUEUED);
    next.set_wake(chain.held_until());
    *next.add_frames() = FrameOf(chain);
    FrameOf(next).set_counter(0);

    *state().add_chains() = std::move(next);
  }
  End(chain, Chain::FINISHED);
}

void Machine::Record(Chain& chain, chains::Entry entry) {
  entry.set_index(chain.index());
  chain.set_index(chain.index() + 1);
  host_.OnEntry(chain, entry);
  if (!is_predicted_) return;

  auto& guesses = *chain.mutable_guesses();
  for (auto guess = guesses.begin(); guess != guesses.end();) {
    if (guess->index() != entry.index()) {
      ++guess;
      continue;
    }
    if (guess->root() != entry.root() || guess->counter() != entry.counter()) {
      chain.set_out_of_step(true);
    }
    guess = guesses.erase(guess);
  }
  if (chain.trail_size() == limits::kMaxTrailEntries) chain.mutable_trail()->DeleteSubrange(0, 1);
  *chain.add_trail() = std::move(entry);
}

}  // namespace realmkeep::interaction

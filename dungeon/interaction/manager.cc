#include "dungeon/interaction/manager.h"

#include <absl/cleanup/cleanup.h>

#include <algorithm>
#include <cmath>
#include <list>

#include "dungeon/core.h"
#include "dungeon/interaction/deeds.h"
#include "dungeon/kit/common.h"
#include "dungeon/kit/queries.h"
#include "dungeon/objects/character.h"
#include "proto/serialized.h"

namespace realmkeep::interaction {
namespace {

using Fractional = std::chrono::duration<double, std::milli>;

// When an activation has had its fill of steps, the rest wait this long.
constexpr double kBreathMs = 1;

bool IsBusy(const Chains::Self& chains) {
  return std::ranges::any_of(chains->state().chains(), IsLive);
}

void TellIsBusy(GameObject actor) {
  kit::TellSentence(actor, kit::PhrasesOf(actor).Text("interaction.busy"));
}

// The machine's host, for one visit to an actor.
class Visit final : public Machine::Host {
 public:
  explicit Visit(const Chains::Self& chains)
      : chains_(chains),
        actor_(chains.object()),
        core_(DungeonCore::Of(chains.dungeon())),
        library_(LibraryOf(*core_.catalog)) {}

  Machine& machine() { return machine_; }

  // For one that only asks, so that nothing counts as changed.
  Machine& ReadOnly() {
    state_ = const_cast<chains::State*>(&chains_->state());
    return machine_;
  }

  void Run(std::optional<double> due_now, Work work) {
    const Slot slot = core_.Resolve(actor_);
    if (std::ranges::count(core_.acting, slot) > 0) return work(machine_, state());
    const double now = due_now ? *due_now : ReadClock(slot);
    core_.acting.push_back(slot);
    const absl::Cleanup done = [this] { core_.acting.pop_back(); };
    CancelThoseWithoutItems();
    machine_.Advance(now);
    work(machine_, state());
    const bool caught_up = machine_.Advance(now);
    KeepRoots();
    SetTimer(now, caught_up ? machine_.NextDue() : now + kBreathMs);
  }

  chains::State& state() override {
    if (state_ == nullptr) state_ = chains_.Edit().mutable_state();
    return *state_;
  }

 private:
  const Root* Find(const std::string& key) override {
    const Root* const latest = library_.Find(NameIn(key));
    if (latest != nullptr && latest->key() == key) return latest;
    if (const auto known = std::ranges::find(outdated_, key, &Root::key);
        known != outdated_.end()) {
      return &*known;
    }
    const auto copy = std::ranges::find(chains_->roots(), key, &proto::Chains::Copy::key);
    if (copy == chains_->roots().end()) return nullptr;
    Root& root = outdated_.emplace_back();
    return root.ParseFromString(copy->root()) ? &root : nullptr;
  }

  bool TakeStep() override { return ++core_.chain_steps <= limits::kMaxChainStepsPerActivation; }

  // A handler that is undone puts another state in place of this one.
  Outcome Perform(const Chain& chain, const Operation& operation) override {
    // Only now, or putting a sword away would be a way round the wait after its blow.
    if (HasLostItem(chain)) {
      machine_.Cancel(chain.id());
      return {false};
    }
    state_ = nullptr;
    Outcome outcome = interaction::Perform(actor_, chain, operation);
    if (operation.code() == Operation::SPEND && operation.name().empty() && outcome.ok) {
      ForgetItem(chain);
    }
    return outcome;
  }

  void OnEnded(const Chain& chain) override {
    if (IsFork(chain)) return;
    state_ = nullptr;
    // A client that predicts knows already.
    if (chain.phase() == Chain::LAPSED && chain.id().starts_with('s') && chain.round() == 0) {
      TellIsBusy(actor_);
    }
    kit::AnnounceAt(actor_, Ended{actor_, NameOf(chain), NameOf(chain.phase()), chain.id()});
  }

  // A chain that has used its item up goes on without it.
  void ForgetItem(const Chain& spender) {
    const std::string& item = spender.frames().rbegin()->item();
    const auto chain = std::ranges::find(*state().mutable_chains(), spender.id(), &Chain::id);
    if (chain == state().mutable_chains()->end() || kit::FindById(actor_, item)) return;
    for (chains::Frame& frame : *chain->mutable_frames()) {
      if (frame.item() == item) frame.clear_item();
    }
  }

  // An arrow flies on without its bow, but what a ring does ends when it comes off.
  bool HasLostItem(const Chain& chain) const {
    return (!IsFork(chain) || IsPassive(chain.type())) && !HasItsItems(actor_, chain);
  }

  void CancelThoseWithoutItems() {
    for (const Chain& chain : state().chains()) {
      const bool owes_no_wait = IsPassive(chain.type()) || machine_.IsCharging(chain);
      if (IsLive(chain) && owes_no_wait && HasLostItem(chain)) machine_.Cancel(chain.id());
    }
  }

  double ReadClock(Slot slot) {
    if (state().chains().empty() && state().cooldowns().empty()) {
      state().set_epoch(state().epoch() + 1);
      state().set_now(0);
    }
    for (const Timer& timer : core_.table.Own(slot).timers) {
      if (timer.type->defaults != &proto::Chains::default_instance()) continue;
      return chains_->due() - Fractional(timer.due - core_.now).count();
    }
    return state().now();
  }

  void SetTimer(double now, double due) {
    if (due == kForever) return chains_.StopTimer();
    due = std::min<double>(due, now + limits::kMaxTimerDelayMs);
    chains_.Edit().set_due(due);
    chains_.After(std::chrono::round<Duration>(Fractional(due - now)));
  }

  void KeepRoots() {
    std::vector<std::string> needed;
    for (const Chain& chain : state().chains()) {
      for (const chains::Frame& frame : chain.frames()) {
        if (IsLive(chain) && !kit::Contains(needed, frame.root())) needed.push_back(frame.root());
      }
    }
    proto::Chains& all = chains_.Edit();
    all.set_revision(all.revision() + 1);
    auto& copies = *all.mutable_roots();
    const auto is_spare = [&](const auto& copy) { return std::erase(needed, copy.key()) == 0; };
    copies.erase(std::remove_if(copies.begin(), copies.end(), is_spare), copies.end());
    for (const std::string& key : needed) {
      const Root* const root = Find(key);
      if (root == nullptr) continue;
      proto::Chains::Copy& copy = *copies.Add();
      copy.set_key(key);
      copy.set_root(Serialized(*root));
    }
  }

  const Chains::Self chains_;
  const GameObject actor_;
  DungeonCore& core_;
  const Library& library_;
  Machine machine_{*this, IsCharacter(actor_.id())};
  chains::State* state_ = nullptr;
  std::list<Root> outdated_;
};

// False for a serial that has been used.
bool Admit(uint32_t serial, chains::State& state) {
  if (serial <= state.last_input()) return false;
  state.set_last_input(serial);
  state.set_last_input_at(state.now());
  return true;
}

absl::Status Explain(GameObject actor, const Hindrance& hindrance) {
  const Phrasebook& phrases = kit::PhrasesOf(actor);
  if (hindrance.kind == Hindrance::kCoolingDown) {
    const double seconds = std::ceil(hindrance.left_ms / 100) / 10;
    return phrases.Refusal("interaction.cooling_down", {{"seconds", fmt::format("{:g}", seconds)}});
  }
  if (hindrance.kind == Hindrance::kBusy) return phrases.Refusal("interaction.busy");
  return phrases.Refusal("interaction.too_many", {{"most", limits::kMaxChains}});
}

}  // namespace

absl::Status Chains::Validate(const State& state) {
  if (state.ByteSizeLong() == 0) return absl::OkStatus();
  return Invalid("only the realm writes to Chains");
}

void Chains::Subscribe(Subscriptions& on) {
  on.Hear<&OnHurt>(0);
  on.Hear<&OnDied>(0);
}

void Chains::OnTimer(Self self, const TimerFired& timer) {
  Visit(self).Run(self->due() + Fractional(timer.late).count(), [](auto&...) {});
}

Verdict Chains::OnMoving(Self self, const Moving& move) {
  const bool is_own_step = move.mover == self.object() && move.actor == self.object() &&
                           move.cause <= Cause::kPlayer && move.to.is_cell();
  if (!is_own_step || !IsBusy(self) || !Visit(self).ReadOnly().Blocks("move")) {
    return Verdict::kAllow;
  }
  TellIsBusy(move.mover);
  return Verdict::kCancel;
}

void Chains::OnMoved(Self self, const Moved& move) {
  if (move.mover != self.object() || !IsBusy(self)) return;
  Manage(self, [](Machine& machine, auto&) { machine.Interrupt("move"); });
}

void Chains::OnHurt(Self self, const kit::Hurt& hurt) {
  if (hurt.victim != self.object() || hurt.amount == 0 || !IsBusy(self)) return;
  Manage(self, [](Machine& machine, auto&) { machine.Interrupt("hurt"); });
}

// What its items do goes on, for the sake of one that is revived.
void Chains::OnDied(Self self, const kit::Died& death) {
  if (death.victim != self.object() || !IsBusy(self)) return;
  Manage(self, [](Machine& machine, const chains::State& state) {
    for (const Chain& chain : state.chains()) {
      if (!IsPassive(chain.type())) machine.Cancel(chain.id());
    }
  });
}

void Manage(const Chains::Self& chains, Work work) {
  if (chains) Visit(chains).Run(std::nullopt, work);
}

void ReviewItems(GameObject actor) {
  if (const auto chains = actor.Get<Chains>(); chains && IsBusy(chains)) {
    Manage(chains, [](auto&...) {});
  }
}

absl::StatusOr<std::string> Launch(GameObject actor, Request plan, double patience_ms,
                                   uint32_t serial) {
  if (!actor.Get<Chains>()) RK_RETURN_IF_ERROR(actor.Add<Chains>());
  absl::Status status = kit::Gone(actor);
  Manage(actor.Get<Chains>(), [&](Machine& machine, chains::State& state) {
    // Catching up may have been the death of it.
    status = kit::CheckCanAct(actor);
    if (!status.ok()) return;
    const bool is_clients = Admit(serial, state);
    plan.id = is_clients ? std::to_string(serial) : fmt::format("s{}", state.started() + 1);
    const std::optional<Hindrance> hindrance = machine.Start(plan, patience_ms);
    if (hindrance) status = Explain(actor, *hindrance);
    if (!hindrance && !is_clients) state.set_started(state.started() + 1);
  });
  RK_RETURN_IF_ERROR(status);
  return plan.id;
}

void ReleaseInput(GameObject actor, std::string_view type, const chains::Input& input) {
  Manage(actor.Get<Chains>(), [&](Machine& machine, chains::State& state) {
    const bool is_clients = Admit(input.serial(), state);
    machine.Release(type, is_clients ? std::optional<double>(input.held_ms()) : std::nullopt);
  });
}

void CheckGuesses(GameObject actor, std::span<const chains::Guess> guesses) {
  const auto chains = actor.Get<Chains>();
  if (!chains || chains->state().chains().empty()) return;
  Manage(chains, [&](Machine& machine, auto&) {
    for (const chains::Guess& guess : guesses) machine.Check(guess);
  });
}

absl::Status CanStart(GameObject actor, std::string_view what, GameObject target) {
  RK_ASSIGN_OR_RETURN(const Request plan, Plan(actor, what, target));
  const Root& root = *LibraryOf(actor).Find(NameIn(plan.root));
  const Savepoint read_only(actor.dungeon());
  std::optional<Hindrance> hindrance;
  Manage(actor.Get<Chains>(),
         [&](Machine& machine, auto&) { hindrance = machine.Judge(plan.type, root); });
  return hindrance ? Explain(actor, *hindrance) : absl::OkStatus();
}

std::string_view NameOf(Chain::Phase phase) {
  constexpr std::string_view kNames[] = {"running", "queued",    "finished",
                                         "failed",  "cancelled", "lapsed"};
  return kNames[phase];
}

}  // namespace realmkeep::interaction

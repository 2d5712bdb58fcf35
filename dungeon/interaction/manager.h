#pragma once

// Joins an actor's machine to its dungeon. No part of the API.

#include <absl/functional/function_ref.h>

#include <span>

#include "dungeon/interaction/interactions.h"
#include "dungeon/interaction/machine/machine.h"
#include "dungeon/interaction/offers.h"
#include "dungeon/kit/health.h"
#include "proto/interactions.pb.h"

namespace realmkeep::interaction {

// All that an actor is doing. It is added when first needed, and has a timer only while there is
// something to wait for.
class Chains : public Property<proto::Chains> {
 public:
  static absl::Status Validate(const State& state);
  static void Subscribe(Subscriptions& on);
  static void OnTimer(Self self, const TimerFired& timer);
  static Verdict OnMoving(Self self, const Moving& move);
  static void OnMoved(Self self, const Moved& move);
  static void OnHurt(Self self, const kit::Hurt& hurt);
  static void OnDied(Self self, const kit::Died& death);
};

using Work = absl::FunctionRef<void(Machine& machine, chains::State& state)>;

// Brings the actor's chains up to the present, lets `work` act on them, and runs what that makes
// due. From within one of their own steps it only does the work.
void Manage(const Chains::Self& chains, Work work);

// Cancels the `held` and `equipped` chains whose item is no longer where it has to be.
void ReviewItems(GameObject actor);

// Starts what `plan` says. A serial makes it a client's press, as in chains::Input.
absl::StatusOr<std::string> Launch(GameObject actor, Request plan, double patience_ms,
                                   uint32_t serial = 0);

void ReleaseInput(GameObject actor, std::string_view type, const chains::Input& input);

void CheckGuesses(GameObject actor, std::span<const chains::Guess> guesses);

std::string_view NameOf(Chain::Phase phase);

}  // namespace realmkeep::interaction

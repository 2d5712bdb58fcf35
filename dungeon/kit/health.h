#pragma once

#include <cstdint>
#include <string_view>

#include "dungeon/properties/wander.h"
#include "dungeon/property.h"
#include "proto/kit.pb.h"

namespace realmkeep::kit {

// What Hurting and Hurt have in common.
struct Injury {
  GameObject victim;
  // May be nothing.
  GameObject attacker;
  int64_t amount = 0;
  // The game's own word, such as "fire". That of Strike is "strike".
  std::string_view kind;
};

// Heard near the victim before damage is done. Any handler may cancel it.
struct Hurting : Injury {};

// Heard near the victim afterwards, with the points that it lost, and before any death.
struct Hurt : Injury {};

// Heard near the victim, when its effects have ended and its contents have dropped. It is removed
// afterwards, unless it has opted out, a handler revives it, or something in it would not drop.
struct Died {
  GameObject victim;
  // May be nothing.
  GameObject killer;
};

// Dies when its points reach zero, by Damage or by an edit. The dead neither act nor wander.
class Health : public Property<proto::Health> {
 public:
  static constexpr internal::Traits kInternalTraits{.gives_way = true};

  static absl::Status Validate(const State& state);
  static void Subscribe(Subscriptions& on) { on.Hear<&OnStartingToWander>(kOwnObject); }
  static void OnAdded(Self self);
  static void OnEdited(Self self);
  // Passes on the news that a member of its party has died.
  static void OnLetter(Self self, const Letter& letter);
  static Verdict OnStartingToWander(Self self, const StartingToWander& /*event*/) {
    return self->dead() ? Verdict::kCancel : Verdict::kAllow;
  }
};

absl::Status Damage(GameObject victim, int64_t amount, GameObject attacker = {},
                    std::string_view kind = {});

// Up to the maximum, and not for the dead.
absl::Status Heal(GameObject object, int64_t amount);

// Brings a dead object back, at full health.
absl::Status Revive(GameObject object);

bool IsDead(GameObject object);

// Damages a victim within reach by the attacker's attribute "attack" less the victim's "defense",
// and by at least 1. Each equipped item that has a bonus to the one that counted wears down by 1.
absl::Status Strike(GameObject attacker, GameObject victim);

}  // namespace realmkeep::kit

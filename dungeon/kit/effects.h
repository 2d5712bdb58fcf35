#pragma once

#include <cstdint>
#include <string_view>

#include "dungeon/property.h"
#include "proto/kit.pb.h"

namespace realmkeep::kit {

// Heard near the object. Each start is followed by one end: when the time is up, or by EndEffect,
// an edit, death, or the removal of the property or its object.
struct EffectStarted {
  GameObject object;
  std::string_view effect;
};
struct EffectEnded {
  GameObject object;
  std::string_view effect;
  // Whether its time was up.
  bool expired = false;
};

// The named conditions that an object is under. Writing an entry of `active` starts one, and
// erasing the entry ends it.
class Effects : public Property<proto::Effects> {
 public:
  static absl::Status Validate(const State& state);
  static void OnAdded(Self self) { OnEdited(self); }
  static void OnEdited(Self self);
  static void OnRemoved(Self self);
  static void OnTimer(Self self, const TimerFired& timer);
};

// Starts an effect that adds `bonus` to `attribute`, if one is named. A duration of zero lasts
// until it is ended. If the effect is on already, it takes the new terms and its time starts again,
// with no event. Adds Effects if the object lacks it.
absl::Status ApplyEffect(GameObject object, std::string_view effect, int64_t duration_ms,
                         std::string_view attribute = {}, int64_t bonus = 0);

absl::Status EndEffect(GameObject object, std::string_view effect);

bool HasEffect(GameObject object, std::string_view effect);

}  // namespace realmkeep::kit

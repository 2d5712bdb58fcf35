#include "dungeon/kit/effects.h"

#include <string>
#include <utility>

#include "dungeon/kit/common.h"
#include "dungeon/kit/derived.h"

namespace realmkeep::kit {

namespace {

void StartClock(const Effects::Self& effects, const std::string& name) {
  const uint64_t duration_ms = effects->active().at(name).duration_ms();
  if (duration_ms == 0) return effects.StopTimer(name);
  effects.After(Milliseconds(duration_ms), name);
}

// These two bring `started` in line with `active` for one name, and do nothing if it is in line. So
// whatever handlers do meanwhile, starts and ends alternate.
void NoteStart(const Effects::Self& effects, const std::string& name) {
  if (!effects->active().contains(name) || Contains(effects->started(), name)) return;
  StartClock(effects, name);
  auto& started = *effects.Edit().mutable_started();
  *started.Add() = name;
  std::sort(started.begin(), started.end());
  AnnounceAt(effects.object(), EffectStarted{effects.object(), name});
}

void NoteEnd(const Effects::Self& effects, const std::string& name, bool expired) {
  if (effects->active().contains(name) || !Contains(effects->started(), name)) return;
  effects.StopTimer(name);
  auto& started = *effects.Edit().mutable_started();
  started.erase(std::find(started.begin(), started.end(), name));
  AnnounceAt(effects.object(), EffectEnded{effects.object(), name, expired});
}

void End(const Effects::Self& effects, const std::string& name, bool expired) {
  effects.Edit().mutable_active()->erase(name);
  RecomputeAttributes(effects.object());
  NoteEnd(effects, name, expired);
}

std::vector<std::string> StartedNames(const Effects::Self& effects) {
  return {effects->started().begin(), effects->started().end()};
}

}  // namespace

void EndAllEffects(GameObject object) {
  const auto effects = object.Get<Effects>();
  if (!effects) return;
  for (const std::string& name : StartedNames(effects)) End(effects, name, /*expired=*/false);
}

absl::Status Effects::Validate(const State& state) {
  RK_RETURN_IF_ERROR(CheckEntries("active", state.active().size()));
  RK_RETURN_IF_ERROR(CheckEntries("started", state.started().size()));
  for (const std::string& name : SortedKeys(state.active())) {
    if (name.empty()) return Invalid("an effect needs a name");
    const State::Effect& effect = state.active().at(name);
    RK_RETURN_IF_ERROR(CheckAtMost("duration_ms", effect.duration_ms(), limits::kMaxTimerDelayMs));
    RK_RETURN_IF_ERROR(CheckEntries("bonuses", effect.bonuses().size()));
  }
  return absl::OkStatus();
}

void Effects::OnEdited(Self self) {
  RecomputeAttributes(self.object());
  for (const std::string& name : StartedNames(self)) NoteEnd(self, name, /*expired=*/false);
  for (const std::string& name : SortedKeys(self->active())) NoteStart(self, name);
}

void Effects::OnRemoved(Self self) { EndAllEffects(self.object()); }

void Effects::OnTimer(Self self, const TimerFired& timer) {
  End(self, std::string(timer.name), /*expired=*/true);
}

absl::Status ApplyEffect(GameObject object, std::string_view effect, int64_t duration_ms,
                         std::string_view attribute, int64_t bonus) {
  if (!object) return Gone(object);
  if (duration_ms < 0) return Invalid("duration_ms must not be negative");
  if (!std::in_range<int32_t>(bonus)) return Invalid("a bonus must fit in 32 bits");
  proto::Effects::Effect terms;
  terms.set_duration_ms(duration_ms);
  if (!attribute.empty()) (*terms.mutable_bonuses())[std::string(attribute)] = bonus;

  const std::string name(effect);
  const auto effects = object.Get<Effects>();
  const bool renews = HasEffect(object, effect);
  proto::Effects state;
  if (effects) *state.mutable_active() = effects->active();
  (*state.mutable_active())[name] = std::move(terms);
  RK_RETURN_IF_ERROR(object.Add<Effects>(state));
  if (renews && HasEffect(object, effect)) StartClock(effects, name);
  return absl::OkStatus();
}

absl::Status EndEffect(GameObject object, std::string_view effect) {
  if (!object) return Gone(object);
  if (!HasEffect(object, effect)) {
    return PhrasesOf(object).Refusal("health.no_such_effect", {{"thing", The(object)}},
                                     absl::StatusCode::kNotFound);
  }
  End(object.Get<Effects>(), std::string(effect), /*expired=*/false);
  return absl::OkStatus();
}

bool HasEffect(GameObject object, std::string_view effect) {
  const auto effects = object.Get<Effects>();
  return effects && effects->active().contains(std::string(effect));
}

}  // namespace realmkeep::kit

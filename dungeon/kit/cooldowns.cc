#include "dungeon/kit/cooldowns.h"

#include "dungeon/kit/common.h"

namespace realmkeep::kit {

void Cooldowns::OnTimer(Self self, const TimerFired& timer) {
  auto& running = *self.Edit().mutable_running();
  running.erase(std::remove(running.begin(), running.end(), timer.name), running.end());
}

void StartCooldown(GameObject object, std::string_view name, Duration duration) {
  if (!object.Add<Cooldowns>().ok()) return;
  const auto cooldowns = object.Get<Cooldowns>();
  // Also when it runs already: a timer is not watched, and the hotbar must learn of the new one.
  auto& running = *cooldowns.Edit().mutable_running();
  if (!Contains(running, name)) *running.Add() = name;
  cooldowns.After(duration, name);
}

Duration CooldownLeft(GameObject object, std::string_view name) {
  return object.Get<Cooldowns>().TimeLeft(name);
}

}  // namespace realmkeep::kit

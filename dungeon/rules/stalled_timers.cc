#include "dungeon/rules/stalled_timers.h"

#include <fmt/format.h>

#include <algorithm>
#include <vector>

#include "base/text.h"

namespace realmkeep {
namespace {

constexpr size_t kMostNamedTimers = 5;

}  // namespace

void StallIfLost(DungeonCore& core, Slot slot, const Timer& fired) {
  if (fired.period != Duration::zero() || !core.table.live(slot) ||
      core.table.StateOf(slot, *fired.type) == nullptr) {
    return;
  }
  core.funnel.EditTimers(slot, [&](std::vector<Timer>& timers) {
    // What a native handler did before it threw still stands.
    const bool is_started_anew = std::ranges::any_of(timers, [&](const Timer& timer) {
      return timer.type == fired.type && timer.name == fired.name;
    });
    if (!is_started_anew) timers.emplace_back(fired).stalled = true;
  });
}

size_t ResumeTimers(DungeonCore& core) {
  const size_t count = core.timers.stalled_count();
  while (!core.timers.stalled().empty()) {
    core.funnel.EditTimers(core.timers.stalled().begin()->first, [&](std::vector<Timer>& timers) {
      for (Timer& timer : timers) {
        if (timer.stalled) timer.due = core.now;
        timer.stalled = false;
      }
    });
  }
  return count;
}

std::string DescribeStalledTimers(const DungeonCore& core) {
  std::vector<std::string> named;
  for (const auto& [slot, count] : core.timers.stalled()) {
    for (const Timer& timer : core.table[slot].own->timers) {
      if (!timer.stalled || timer.type->inert) continue;
      if (named.size() == kMostNamedTimers) {
        return fmt::format("{} and {} more", fmt::join(named, ", "),
                           core.timers.stalled_count() - named.size());
      }
      const std::string name =
          timer.name.empty() ? "" : fmt::format(" \"{}\"", Printable(timer.name));
      named.push_back(fmt::format("{}{} of {}", timer.type->name, name, core.Describe(slot)));
    }
  }
  return fmt::to_string(fmt::join(named, ", "));
}

}  // namespace realmkeep

#include "dungeon/core.h"

#include <algorithm>
#include <exception>

#include "dungeon/border/horizon.h"
#include "dungeon/events.h"
#include "dungeon/rules/stalled_timers.h"

namespace realmkeep {

DungeonCore::DungeonCore(Identity identity, std::shared_ptr<const Catalog> catalog, Border& border)
    : identity(std::move(identity)),
      catalog(std::move(catalog)),
      border(border),
      table(*this->catalog, this->identity.id, *this),
      tree(table),
      subscribers(this->catalog->types().subscriptions()),
      funnel(table, tree, subscribers, timers),
      dispatcher(*this),
      travel(*this),
      out_tray(border, funnel),
      catalog_revision(this->catalog->revision()) {}

void internal::Presences::CheckOwner() const { core->CheckOwner(); }

void DungeonCore::Begin(Time time) {
  RK_CHECK(owner_.load(std::memory_order_relaxed) == std::thread::id());
  owner_.store(std::this_thread::get_id(), std::memory_order_relaxed);
  now = time;
  ++activations;
  chain_steps = 0;
}

void DungeonCore::End() {
  travel.Settle();
  out_tray.Settle();
  for (const Slot slot : idle_cells) {
    if (table.live(slot) && table.PropertiesOf(slot).empty()) funnel.Destroy(slot);
  }
  idle_cells.clear();
  funnel.EndActivation();
  script_state.reset();
  owner_.store({}, std::memory_order_relaxed);
}

DungeonCore::~DungeonCore() = default;

void DungeonCore::SetEnvironment(Environment environment) {
  environment_ = std::move(environment);
  ForgetHorizon();
}

const Horizon& DungeonCore::horizon() {
  if (horizon_ == nullptr) {
    horizon_ = std::make_unique<Horizon>(*catalog, environment_.ground_ahead);
  }
  return *horizon_;
}

void DungeonCore::ForgetHorizon() { horizon_.reset(); }

void DungeonCore::FireTimer(Time time) {
  Activate(time, [this] {
    const Slot slot = timers.next_slot();
    const int index = NextTimerOf(table[slot]);
    const Timer fired = table[slot].own->timers[index];
    funnel.EditTimers(slot, [&](std::vector<Timer>& all) {
      if (fired.period == Duration::zero()) {
        all.erase(all.begin() + index);
      } else {
        all[index].due += ((now - fired.due) / fired.period + 1) * fired.period;
      }
    });
    const uint64_t failures = dispatcher.outermost_failures();
    dispatcher.TellProperty(TimerFired{fired.name, now - fired.due}, slot, *fired.type);
    if (dispatcher.outermost_failures() != failures) [[unlikely]] {
      StallIfLost(*this, slot, fired);
    }
  });
}

std::string DungeonCore::Describe(Slot slot) const {
  const std::string& prototype = table.PrototypeOf(slot).name;
  const char* fallback = table[slot].is_cell ? "cell" : "object";
  return fmt::format("{} {}", prototype.empty() ? fallback : prototype, table.id(slot).ToString());
}

void DungeonCore::ComplainOfException(std::string_view thrower) {
  try {
    throw;
  } catch (const std::exception& error) {
    Complain(fmt::format("{} threw: {}", thrower, error.what()));
  } catch (...) {
    Complain(fmt::format("{} threw", thrower));
  }
}

}  // namespace realmkeep

#pragma once

#include <atomic>
#include <memory>
#include <optional>
#include <string>
#include <thread>
#include <utility>
#include <vector>

#include "base/check.h"
#include "base/status.h"
#include "base/throttled_log.h"
#include "dungeon/border/border.h"
#include "dungeon/border/out_tray.h"
#include "dungeon/dispatch/dispatcher.h"
#include "dungeon/dungeon.h"
#include "dungeon/objects/funnel.h"
#include "dungeon/objects/overruns.h"
#include "dungeon/objects/state_quota.h"
#include "dungeon/rules/travel.h"

namespace realmkeep {

class Horizon;
class Profile;
class Umpire;

// The Lua state that a dungeon has borrowed, as far as those who run no scripts know it.
class ScriptState {
 public:
  virtual ~ScriptState() = default;

  // The innermost script that is running, as "file:line in handler"; empty if none is.
  virtual std::string DescribeRunning() const = 0;
};

// A Dungeon from the inside: the parts behind the public face. It has no locks and does no I/O.
// One thread at a time touches it, and objects are used only within Activate.
class DungeonCore final : public Dungeon {
 public:
  struct Identity {
    DungeonId id;
    std::string name;
    // Makes ids unique even where a crash has rewound the serial.
    uint32_t boot = 0;
    // The game's own code has made it up, so its name is nothing to show players.
    bool is_private = false;
  };

  DungeonCore(Identity identity, std::shared_ptr<const Catalog> catalog, Border& border);
  ~DungeonCore();

  static DungeonCore& Of(Dungeon& dungeon) { return static_cast<DungeonCore&>(dungeon); }
  static const DungeonCore& Of(const Dungeon& dungeon) {
    return static_cast<const DungeonCore&>(dungeon);
  }

  // Runs `work` as one activation: afterwards intended transfers happen and slots are freed.
  template <class Work>
  void Activate(Time time, Work&& work) {
    Begin(time);
    try {
      work();
    } catch (...) {
      ComplainOfException("a Task");
    }
    End();
  }

  // Fires the earliest timer, as one activation. It must be due by `time`. A one-shot timer whose
  // handler fails is kept, as stalled.
  void FireTimer(Time time);

  GameObject Handle(Slot slot) { return {&table.presences(), slot, table.generation(slot)}; }

  // kNoSlot unless `object` is live, and in this dungeon.
  Slot Resolve(GameObject object) const {
    return object.home_ == &table.presences() && object ? object.slot_ : kNoSlot;
  }

  Place PlaceOf(Slot slot) {
    const ObjectRecord& record = table[slot];
    return record.parent == kNoSlot ? Place(table.at(slot)) : Place::Inside(Handle(record.parent));
  }

  const Environment& environment() const { return environment_; }
  void SetEnvironment(Environment environment);
  // It is read when it is first needed, and lasts until the environment or the catalog changes.
  const Horizon& horizon();
  void ForgetHorizon();

  ObjectId Mint() { return ObjectId::Mint(identity.id, identity.boot, next_serial++); }

  // For messages: `goblin 1f2e...`.
  std::string Describe(Slot slot) const;

  // Logs under the dungeon's name; if lines come thick and fast, only some of them.
  void Complain(std::string_view what) { errors_.Report(name(), what, now); }
  void Warn(std::string_view what) { warnings_.Report(name(), what, now); }
  // For a catch block.
  void ComplainOfException(std::string_view thrower);

  void CheckOwner() const {
    RK_DCHECK(owner_.load(std::memory_order_relaxed) == std::this_thread::get_id());
  }

  const Identity identity;
  // Only SwapCatalog changes it.
  std::shared_ptr<const Catalog> catalog;
  Border& border;

  ObjectTable table;
  Tree tree;
  Subscribers subscribers;
  TimerQueue timers;
  Funnel funnel;
  Dispatcher dispatcher;
  Travel travel;
  OutTray out_tray;

  // Saved with the objects.
  std::optional<Bounds> saved_bounds;
  std::string saved_title;
  Random random_source{0};
  uint64_t next_serial = 0;
  uint32_t catalog_revision = 0;
  Overruns overruns;

  // When the present activation began.
  Time now;
  // Cell objects that may be left without properties when it ends.
  std::vector<Slot> idle_cells;
  // The properties whose OnRemoved is running, innermost last.
  std::vector<std::pair<Slot, const PropertyType*>> parting;
  // The actors whose chains are being run, and the steps that all have taken in this activation.
  std::vector<Slot> acting;
  int chain_steps = 0;
  // Whether any player has a seat here. Without, a cue need not be made.
  bool has_spectators = false;
  // Which TraceEvents the border wants to hear of.
  bool reports_events = false;
  bool keeps_traces = false;
  // Null unless it is being recorded or replayed, and unless it is being profiled. They change only
  // between activations.
  Umpire* umpire = nullptr;
  Profile* profile = nullptr;
  uint64_t activations = 0;
  uint64_t moves = 0;
  uint64_t script_calls = 0;
  uint64_t script_steps = 0;
  uint64_t script_failures = 0;
  StateQuota script_quota{table, limits::kMaxScriptStateBytes};
  // From an activation's first call of a script until its end.
  std::unique_ptr<ScriptState> script_state;

 private:
  void Begin(Time time);
  void End();

  Environment environment_;
  std::unique_ptr<const Horizon> horizon_;
  // The thread that is inside Activate.
  std::atomic<std::thread::id> owner_;
  // Apart, so that everyday warnings cannot crowd out an error.
  ThrottledLog errors_{Severity::kError};
  ThrottledLog warnings_{Severity::kWarning};
};

}  // namespace realmkeep

#pragma once

// Timed actions, which a world defines in interactions/. Any object can be an actor.
// docs/interactions.md has the rules.

#include <absl/status/statusor.h>

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "dungeon/game_object.h"

namespace realmkeep::interaction {

// A hold that lasts until Release.
inline constexpr int64_t kUntilReleased = -1;

// Sent by a `script` step. A handler that cancels makes the step fail.
struct Called {
  std::string_view name;
  GameObject actor;
  // The first, or nothing.
  GameObject target;
};

// Heard near the actor when a chain is over, whether or not its forks are.
struct Ended {
  GameObject actor;
  std::string_view interaction;
  // "finished", "failed", "cancelled", or "lapsed" for one that never left the queue.
  std::string_view how;
  std::string_view chain;
};

// `what` is "primary", "secondary", "use", or the name of an interaction. The first steps have run
// by the time that this returns the chain's id, unless it is called from within that actor's own.
absl::StatusOr<std::string> Start(GameObject actor, std::string_view what, GameObject target = {},
                                  int64_t hold_ms = 0);

// The same, but one that is blocked or cooling down waits its turn.
absl::StatusOr<std::string> Queue(GameObject actor, std::string_view what, GameObject target = {},
                                  int64_t hold_ms = 0);

// Why Start would refuse.
absl::Status CanStart(GameObject actor, std::string_view what, GameObject target = {});

// Lets go of the input of one type, or of all.
void Release(GameObject actor, std::string_view type = {});

// Cancels the chains with this id, type or name, and their forks. False if there was none.
bool Cancel(GameObject actor, std::string_view which);

// Cancels all but what held and equipped items run, and forgets the cooldowns.
void Clear(GameObject actor);

struct Activity {
  std::string chain;
  std::string interaction;
  std::string type;
  bool is_queued = false;
  uint32_t counter = 0;
  uint32_t index = 0;
};

// The chains that run or are queued, forks included, oldest first.
std::vector<Activity> Activities(GameObject actor);

struct Tooltip {
  std::string type;
  std::string label;
  std::vector<std::string> lines;
};

// What the interactions that an object offers do.
std::vector<Tooltip> Tooltips(GameObject object);

}  // namespace realmkeep::interaction

#pragma once

#include <cstdint>
#include <optional>

#include "base/time.h"

namespace realmkeep {

// What the processor's clock said of one outermost call of a script.
struct Timing {
  bool operator==(const Timing&) const = default;

  // Zero for a call that was too short to be timed.
  Duration cpu{};
  // How many steps it had left when its time ran out.
  std::optional<int64_t> stopped_at;
};

// Hears the verdicts on scripts that do not follow from a dungeon's state, and may overrule them. A
// recording notes them, and a replay gives them again.
class Umpire {
 public:
  // With a result, that call reads no clock.
  virtual std::optional<Timing> BeginCall() = 0;
  virtual void EndCall(const Timing& timing) = 0;

  // Whether a script may add to the dungeon's fields, given what the StateQuota has found.
  virtual bool JudgeRoom(bool has_room) = 0;

 protected:
  ~Umpire() = default;
};

}  // namespace realmkeep

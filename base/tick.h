#pragma once

// Under load, threads wake in step and not for each message, since waking costs more than a message
// does. At the start of a tick the gateway reads and the dungeons play; halfway through, it writes.

#include "base/time.h"

namespace realmkeep {

inline constexpr Duration kTick = Milliseconds(25);

// The last multiple of `period` up to `time`, and the first after it.
constexpr Time LastMultiple(Duration period, Time time) {
  return time - time.time_since_epoch() % period;
}
constexpr Time NextMultiple(Duration period, Time time) {
  return LastMultiple(period, time) + period;
}

}  // namespace realmkeep

#pragma once

#include "realm/core.h"

namespace realmkeep {

// Logs why a realm is unhealthy, again now and then, and when it has recovered. A stuck dungeon
// cannot speak for itself, so one other thread calls Look every kPeriod.
class Watchdog {
 public:
  static constexpr Duration kPeriod = Milliseconds(limits::kStuckTurnMs / 2);

  explicit Watchdog(const RealmCore& realm) : realm_(realm) {}

  void Look();

 private:
  const RealmCore& realm_;
  size_t problems_ = 0;
  Time next_reminder_;
};

}  // namespace realmkeep

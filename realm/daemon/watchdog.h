#pragma once

#include <optional>
#include <string>
#include <vector>

#include "realm/core.h"
#include "realm/daemon/readiness.h"

namespace realmkeep {

// Logs why a realm is unhealthy, again now and then, and when it has recovered; and keeps a service
// manager's watchdog fed unless a restart would help. What is stuck cannot speak for itself, so one
// other thread calls Look in every period.
class Watchdog {
 public:
  explicit Watchdog(RealmCore& realm) : realm_(realm) {}

  Duration period() const;

  void Look();

 private:
  bool WantsRestart(Time now) const;
  void ProbeGateway(Time now);
  void Report(const std::vector<std::string>& problems, Time now);

  RealmCore& realm_;
  const std::optional<Duration> timeout_ = WatchdogTimeout();
  bool is_probe_posted_ = false;
  size_t problems_ = 0;
  Time next_reminder_;
};

}  // namespace realmkeep

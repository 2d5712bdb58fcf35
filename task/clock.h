#pragma once

#include <memory>

#include "base/time.h"

namespace realmkeep {

// The only source of time. Any thread may read it.
class Clock {
 public:
  virtual ~Clock() = default;

  virtual Time Now() const = 0;

  // What Now() would have read at the start of 1970.
  virtual Time UnixEpoch() const = 0;
};

std::shared_ptr<Clock> MakeSystemClock();

// A clock that moves only when it is told to. For one thread.
class VirtualClock final : public Clock {
 public:
  Time Now() const override { return now_; }
  Time UnixEpoch() const override { return {}; }

  void AdvanceTo(Time time) { now_ = std::max(now_, time); }

 private:
  Time now_;
};

}  // namespace realmkeep

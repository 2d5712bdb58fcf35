#include "task/clock.h"

namespace realmkeep {
namespace {

class SystemClock final : public Clock {
 public:
  Time Now() const override {
    return std::chrono::time_point_cast<Duration>(std::chrono::steady_clock::now());
  }

  Time UnixEpoch() const override {
    const auto since_1970 = std::chrono::system_clock::now().time_since_epoch();
    return Now() - std::chrono::duration_cast<Duration>(since_1970);
  }
};

}  // namespace

std::shared_ptr<Clock> MakeSystemClock() { return std::make_shared<SystemClock>(); }

}  // namespace realmkeep

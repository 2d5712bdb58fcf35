#include "realm/daemon/watchdog.h"

#include <utility>

#include "base/log.h"

namespace realmkeep {

void Watchdog::Look() {
  const std::vector<std::string> problems = realm_.Problems();
  const Time now = realm_.node.clock->Now();
  const size_t before = std::exchange(problems_, problems.size());
  if (problems.empty() && before > 0) Log(Severity::kInfo, "healthy again");
  if (problems.size() == before && now < next_reminder_) return;
  next_reminder_ = now + std::chrono::minutes(1);
  for (const std::string& problem : problems) Log(Severity::kError, "{}", problem);
}

}  // namespace realmkeep

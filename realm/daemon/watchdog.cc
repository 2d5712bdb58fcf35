#include "realm/daemon/watchdog.h"

#include <algorithm>
#include <utility>

#include "base/log.h"
#include "base/text.h"

namespace realmkeep {

Duration Watchdog::period() const {
  constexpr Duration kUsual = std::chrono::seconds(1);
  constexpr int kLooksPerTimeout = 4;
  return timeout_ ? std::min(kUsual, *timeout_ / kLooksPerTimeout) : kUsual;
}

void Watchdog::Look() {
  const Time now = realm_.node.clock->Now();
  ProbeGateway(now);
  if (timeout_ && !WantsRestart(now)) TellServiceManager("WATCHDOG=1");
  Report(realm_.Problems(), now);
}

bool Watchdog::WantsRestart(Time now) const {
  // While storage is in trouble, this process has the only copy of the latest play.
  if (!realm_.node.journal.Health().ok()) return false;
  // A restart would not bring a cluster's database back.
  if (realm_.node.is_paused()) return false;
  const Time overdue = now - Milliseconds(limits::kStuckTurnMs);
  return realm_.node.telemetry.gateway_asked.load() < overdue ||
         std::ranges::any_of(
             realm_.state.roster.All(),
             [&](const Roster::Entry& dungeon) {
               return dungeon.gauges->turn_began.load() < overdue;
             });
}

// A full mailbox refuses the probe, and that time counts as unanswered too.
void Watchdog::ProbeGateway(Time now) {
  std::atomic<Time>& asked = realm_.node.telemetry.gateway_asked;
  if (asked.load() == kNever) {
    asked = now;
    is_probe_posted_ = false;
  }
  if (is_probe_posted_) return;
  const auto answer = [&asked](NewsHearer& /*lobby*/) { asked = kNever; };
  is_probe_posted_ = realm_.node.lobby.Post(MakeTask<NewsHearer>(answer)).ok();
}

void Watchdog::Report(const std::vector<std::string>& problems, Time now) {
  const size_t before = std::exchange(problems_, problems.size());
  if (!problems.empty()) {
    TellServiceManager("STATUS=" + Printable(problems.front()));
  } else if (before > 0) {
    TellServiceManager("STATUS=healthy again");
    Log(Severity::kInfo, "healthy again");
  }
  if (problems.size() == before && now < next_reminder_) return;
  next_reminder_ = now + std::chrono::minutes(1);
  for (const std::string& problem : problems) Log(Severity::kError, "{}", problem);
}

}  // namespace realmkeep

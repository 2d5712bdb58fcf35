#pragma once

// What a process tells whoever started it. A service manager hears of it by datagrams to
// $NOTIFY_SOCKET, if it has set that.

#include <optional>
#include <string_view>

#include "base/time.h"

namespace realmkeep {

// That it now serves. Standard output gets "ready: SUMMARY".
void AnnounceReady(std::string_view summary);

// Sends one assignment of sd_notify(3). It never waits, so it is for what will be said again.
void TellServiceManager(std::string_view state);

// Asks the manager to wait a minute more for this process to start, to stop or to answer.
void AskForPatience();

// How long the manager waits for WATCHDOG=1 from this process, if it does.
std::optional<Duration> WatchdogTimeout();

}  // namespace realmkeep

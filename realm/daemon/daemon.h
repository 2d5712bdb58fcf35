#pragma once

#include <functional>

#include "dungeon/properties/standard.h"
#include "realm/realm.h"

namespace realmkeep {

struct DaemonOptions {
  PropertyRegistry properties = StandardProperties();
  // Called on the main thread once the realm runs, before `ready` is printed.
  std::function<void(Realm&)> on_ready;
  // Called on the main thread before the realm shuts down. Threads of your own must have stopped
  // using the realm when it returns.
  std::function<void(Realm&)> on_shutdown;
};

// All of realmd: reads its command line, boots the world, serves realmctl, and on SIGTERM or SIGINT
// saves. With --replay it does as `realmctl replay` instead. Returns the exit code for main.
int RunDaemon(int argc, char** argv, const DaemonOptions& options = {});

}  // namespace realmkeep

#pragma once

#include <optional>
#include <string>

#include "base/position.h"
#include "base/time.h"
#include "dungeon/calendar.h"

namespace realmkeep {

// realm.toml.
struct Settings {
  enum class Threading { kDedicated, kPooled };

  struct Players {
    std::string prototype;
    std::string dungeon;
    Position at;
  };

  std::string name;
  Threading threading = Threading::kDedicated;
  // Threads of the pool; 0 for one for each core.
  int workers = 0;
  Milliseconds save_interval{1000};
  Calendar calendar;
  std::optional<Players> players;
  // Each is "host:port", or empty.
  std::string listen_http;
  std::string listen_telnet;
  std::string bridge_connect;
};

}  // namespace realmkeep

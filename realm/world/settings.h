#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/position.h"
#include "base/time.h"
#include "dungeon/calendar.h"
#include "dungeon/command/command.h"

namespace realmkeep {

// realm.toml.
struct Settings {
  enum class Threading { kDedicated, kPooled };

  struct Players {
    std::string prototype;
    std::string dungeon;
    Position at;
    // In cells.
    int sight = command::kUsualSightCells;
    // From one step to the next.
    Milliseconds step{100};
  };

  struct Listen {
    // Each is "host:port", or empty.
    std::string http;
    std::string telnet;
    std::string udp;
    // Both or neither.
    std::string certificate;
    std::string private_key;
    std::vector<std::string> origins;
    std::string metrics;
  };

  struct Limits {
    int64_t connections = 2000;
    int64_t connections_per_address = 32;
    // From one address, in an hour.
    int64_t new_accounts = 10;
    // From one address in a minute, and to one account in ten.
    int64_t failed_logins = 10;
    Milliseconds login_time{60'000};
    int64_t commands_per_second = 20;
  };

  std::string name;
  Threading threading = Threading::kDedicated;
  // Threads of the pool; 0 for one for each core.
  int workers = 0;
  Milliseconds save_interval{1000};
  Calendar calendar;
  std::optional<Players> players;
  // The prototype of each, by its name.
  std::map<std::string, std::string, std::less<>> services;
  Listen listen;
  Limits limits;
  // "host:port", or empty.
  std::string bridge_connect;
  std::string bridge_secret;
  // With either at 0, nothing is traced.
  int64_t trace_days = 30;
  int64_t trace_entries = 500'000;
};

}  // namespace realmkeep

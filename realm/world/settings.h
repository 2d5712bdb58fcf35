#pragma once

#include <chrono>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/position.h"
#include "base/subnet.h"
#include "base/time.h"
#include "dungeon/calendar.h"
#include "dungeon/command/command.h"
#include "dungeon/schema/manners.h"
#include "realm/recorder/flight_settings.h"

namespace realmkeep {

namespace proto {
class LinkTerms;
}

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
    // How long a character may be held in a fight after its player has gone.
    Milliseconds linger{0};
    // How long a token lasts unused. With 0 there are none.
    std::chrono::days token_life{30};
    Manners manners;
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
    // Needs the certificate.
    std::string telnet_tls;
    // Those whose X-Forwarded-For is believed.
    std::vector<Subnet> proxies;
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
    // For all objects of one node. With 0, it follows from the machine.
    int64_t memory_mb = 0;
  };

  struct Moderation {
    // With 0, speech is not kept.
    int64_t chat_days = 30;
    // No new account may have one of these names, or one that passes for it.
    std::vector<std::string> reserved_names;
  };

  struct Cluster {
    // A libpq connection string. If it is empty, $REALM_POSTGRES is.
    std::string postgres;
    // "host:port", for the other nodes; and where they reach it, if that is somewhere else.
    std::string listen = "127.0.0.1:0";
    std::string advertise;
    // Whether dungeons are moved for load.
    bool rebalance = true;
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
  // By name.
  std::map<std::string, std::shared_ptr<const proto::LinkTerms>, std::less<>> links;
  Listen listen;
  Limits limits;
  Moderation moderation;
  std::optional<Cluster> cluster;
  // What the realm tells MUD listings about itself, by the names that MSSP gives them.
  std::map<std::string, std::string> mssp;
  // "host:port", or empty.
  std::string bridge_connect;
  std::string bridge_secret;
  // In its place. Relative to the world.
  std::string bridge_secret_file;
  // With either at 0, nothing is traced.
  int64_t trace_days = 30;
  int64_t trace_entries = 500'000;
  // Nothing if the flight recorder is off.
  std::optional<FlightSettings> flight;
};

}  // namespace realmkeep

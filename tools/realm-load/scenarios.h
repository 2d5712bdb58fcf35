#pragma once

// What realm-load can run. docs/performance.md and docs/guarantees.md define each.

#include <absl/status/status.h>

#include <cstdint>
#include <optional>
#include <string>

#include "tools/realm-load/report.h"

namespace realmkeep::load {

struct WanderOptions {
  int side = 256;
  int wanderers = 10'000;
  int rounds = 100;
  // Each runs the whole workload on a thread of its own.
  int dungeons = 1;
  bool lua = false;
};
absl::Status Wander(const WanderOptions& options, Report& report);

struct HopOptions {
  int hops = 3000;
  int workers = 2;
};
absl::Status Hop(const HopOptions& options, Report& report);

struct SoakOptions {
  int dungeons = 64;
  int travellers = 1000;
  double seconds = 10;
  std::string threading = "dedicated";
};
absl::Status Soak(const SoakOptions& options, Report& report);

absl::Status Transfer(Report& report);

absl::Status Stores(Report& report);

struct WorldOptions {
  std::string directory;
  // For each spell of measuring.
  double seconds = 10;
  // Empty for the world's own setting.
  std::string threading;
  // How many objects to change, save and compact in a further spell.
  int rewrite = 0;
};
absl::Status RunWorld(const WorldOptions& options, Report& report);

struct PlayersOptions {
  int bots = 100;
  // Commands a second, from each.
  int rate = 5;
  // For each spell of measuring.
  double seconds = 10;
  // How many stop reading, for two further spells.
  int deaf = 0;
  bool udp = false;
  bool recorder = false;
  // The newest that the bots offer.
  int protocol = 2;
  // A realmd to run in place of the one beside this program.
  std::string daemon;
};
absl::Status Players(const PlayersOptions& options, Report& report);

// All bots are in one room, and in sight of each other. They walk for a spell, and talk for one.
inline constexpr int kMostInThrong = 1000;
absl::Status Throng(const PlayersOptions& options, Report& report);

struct BridgeOptions {
  // "unused", "absent", "wedged", "killed" or "all".
  std::string sidecar = "all";
  int pairs = 5;
  // For each half of a pair.
  double seconds = 5;
};
absl::Status Bridge(const BridgeOptions& options, Report& report);

struct SimulateOptions {
  bool cluster = false;
  bool links = false;
  // The first seed, and how many to run.
  std::optional<uint64_t> seed;
  std::optional<uint64_t> seeds;
};
absl::Status Simulate(const SimulateOptions& options, Report& report);

struct CrashOptions {
  int kills = 30;
  std::string threading = "both";
};
absl::Status Crash(const CrashOptions& options, Report& report);

struct LinkOptions {
  int kills = 30;
};
absl::Status KillLinked(const LinkOptions& options, Report& report);

struct CrossOptions {
  int travellers = 200;
  int pairs = 5;
  // For each half of a pair.
  double seconds = 3;
};
absl::Status Cross(const CrossOptions& options, Report& report);

}  // namespace realmkeep::load

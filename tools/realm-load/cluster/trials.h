#pragma once

// The trials of `realm-load cluster`. docs/performance.md defines each.

#include <absl/status/status.h>

#include <string>
#include <string_view>

#include "tools/realm-load/report.h"

namespace realmkeep::load {

struct ClusterOptions {
  struct {
    int rounds = 16;
    int travellers = 12;
    int bots = 6;
  } faults;

  struct {
    int failovers = 2;
  } database;

  struct {
    int objects = 30'000;
    int bots = 50;
    int moves = 10;
  } migrate;

  struct {
    int bots = 300;
  } rolling;

  struct {
    int travellers = 1000;
    int bots = 300;
    // For each spell of measuring.
    double seconds = 5;
  } transfer;

  struct {
    int side = 256;
    int wanderers = 10'000;
    int pairs = 3;
    // For each half of a pair.
    double seconds = 4;
  } wander;

  // A directory.
  std::string world;
};

// Runs the trial of that name; with none, all that need no world. From then on SIGINT and SIGTERM
// make a trial fail, so that it ends what it has started.
absl::Status RunClusterTrials(std::string_view name, const ClusterOptions& options, Report& report);

absl::Status TryFaults(const ClusterOptions& options, Report& report);
absl::Status TryDatabase(const ClusterOptions& options, Report& report);
absl::Status TryMigrate(const ClusterOptions& options, Report& report);
absl::Status TryRolling(const ClusterOptions& options, Report& report);
absl::Status TryTransfer(const ClusterOptions& options, Report& report);
absl::Status TryWander(const ClusterOptions& options, Report& report);
absl::Status TryWorld(const ClusterOptions& options, Report& report);

// Whether this process may use two cores, as TryWander must.
absl::Status CheckTwoCores();

}  // namespace realmkeep::load

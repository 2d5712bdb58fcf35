#pragma once

#include <array>
#include <atomic>
#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "realm/telemetry/failure_tally.h"
#include "task/post/port.h"

namespace realmkeep {

// Decides which failures are worth a file of the flight recorder, and writes those under
// state/recordings. Any thread may use it, and none waits.
class FlightArchive {
 public:
  // Of one dungeon, up to its last failure.
  struct Entry {
    std::string dungeon;
    int64_t unix_ms = 0;
    // The lines that have failed in a new way.
    std::vector<std::string> lines;
    std::string recording;
  };

  // With an empty `world` it keeps nothing.
  FlightArchive(std::filesystem::path world, Executor& executor, FailureTally& tally);

  // Whether that version of the scripts has not failed so before: on that line, and with those
  // words but for numbers, ids and quotations. A line has only a few ways, as players may choose
  // its words.
  bool IsNew(const Output& failure, uint64_t scripts);

  // It is dropped if the disk is behind.
  void Keep(Entry entry);

 private:
  // Lines that collide take turns, and at worst are written once more.
  struct Ways {
    std::atomic<uint64_t> line = 0;
    std::array<std::atomic<uint64_t>, 4> ways{};
  };

  std::shared_ptr<Port> writer_;
  std::vector<Ways> seen_;
};

}  // namespace realmkeep

#pragma once

#include <absl/status/statusor.h>

#include <atomic>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "base/time.h"
#include "dungeon/schema/manners.h"

namespace realmkeep {

namespace display {
struct Layout;
}
namespace interaction {
class Library;
}
namespace proto {
class LinkTerms;
class Value;
}  // namespace proto
namespace script {
struct Program;
}
class DungeonCore;
class Phrasebook;
class PropertyTypes;
struct DeclaredCommand;
struct Patch;

// A function that one dungeon runs for the bridge. Any thread may read it.
struct BridgeFunction {
  enum Kind : uint8_t { kBoard, kSweep, kCommand };

  // Since it was loaded.
  struct Cost {
    std::atomic<uint64_t> runs = 0;
    std::atomic<uint64_t> failures = 0;
    std::atomic<uint64_t> busy_us = 0;
  };

  Kind kind = kBoard;
  std::string name;
  std::string dungeon;
  // Zero for a command.
  Duration period{};
  // Needs an activation of that dungeon. All that it does is undone, unless it is a command and
  // succeeds.
  std::function<absl::StatusOr<proto::Value>(DungeonCore&, const proto::Value& argument)> run;
  // Where it is written.
  std::string file;
  int line = 1;
  std::shared_ptr<Cost> cost = std::make_shared<Cost>();
};

// The part of a catalog that comes with a world's files, and is never saved.
struct Logic {
  // Null where no scripts were looked for.
  std::shared_ptr<const script::Program> program;
  // What a recording needs to compile the same catalog. Null for one that has no files.
  std::shared_ptr<const std::string> sources;
  // Null for none.
  std::shared_ptr<const interaction::Library> interactions;
  std::vector<BridgeFunction> bridge_functions;
  // In the order in which they were declared.
  std::vector<std::shared_ptr<const DeclaredCommand>> commands;
  // The character panel. Null if the world declares none.
  std::shared_ptr<const display::Layout> panel;
  // Null for the built-in one.
  std::shared_ptr<const Phrasebook> phrasebook;
  // Reads the change of a builder's `set`, with the readers of world files. Null where there are
  // none.
  absl::StatusOr<Patch> (*parse_assignment)(std::string_view, const PropertyTypes&) = nullptr;
  // The prototype of each service, by its name.
  std::map<std::string, std::string, std::less<>> services;
  // By name.
  std::map<std::string, std::shared_ptr<const proto::LinkTerms>, std::less<>> links;
  Manners manners;
};

}  // namespace realmkeep

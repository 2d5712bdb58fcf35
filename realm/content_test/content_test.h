#pragma once

// Runs a world's tests/**/*.lua, each test in a fresh realm on the simulated executor. It reads the
// authored files, and touches nothing on disk. docs/testing.md is the reference.

#include <absl/status/statusor.h>

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "dungeon/schema/registry.h"
#include "realm/world/diagnostic.h"

namespace realmkeep::content_test {

struct Result {
  // From the world directory.
  std::string file;
  // Empty for what a file does outside its tests.
  std::string name;
  std::optional<Diagnostic> failure;
  // If that is a handler's, see Output::detail.
  std::string detail;
  // By the test and by scripts, each after its file and line.
  std::vector<std::string> printed;
};

struct Options {
  // Only tests whose name or file contains this.
  std::string filter;
  uint64_t seed = 0;
};

// Calls `report` as each test ends. The world must have no mistakes.
absl::Status Run(const std::filesystem::path& directory, const PropertyRegistry& native,
                 const Options& options, const std::function<void(const Result&)>& report);

}  // namespace realmkeep::content_test

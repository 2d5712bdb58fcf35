#pragma once

// The command line of a replay, which realmctl and a program's own daemon share.

#include <absl/status/status.h>

#include <filesystem>
#include <string>

namespace realmkeep {
class PropertyRegistry;
}

namespace realmkeep::replay {

struct Options {
  std::string file;
  bool edited = false;
  std::string until;
  bool console = false;
  std::string object;
  bool watch = false;
  double speed = 1;
  bool verbose = false;

  // For the caller's command line to set.
  std::filesystem::path world;
  bool json = false;
};

// `app` is a CLI::App, whose header is too costly to include here.
void AddOptions(auto& app, Options& options) {
  app.add_option("FILE", options.file, "A recording")->required()->type_name("");
  app.add_flag("--edited", options.edited, "Use the world's present scripts and prototypes");
  app.add_option(
         "--until", options.until,
         "Stop before the first `failure`, at so many seconds, or at a UTC time such as 23:41:07")
      ->type_name("WHEN");
  app.add_flag("--console", options.console, "Open the console where it stops");
  app.add_option("--object", options.object, "Show who changed this object, and when")
      ->type_name("ID");
  app.add_flag("--watch", options.watch, "Draw the map as it plays");
  app.add_option("--speed", options.speed, "For --watch; default: 1")->type_name("TIMES");
  app.add_flag("--verbose", options.verbose, "List every activation, and what players were told");
}

// Prints what it finds. It fails if the replay does not match.
absl::Status Run(const Options& options, const PropertyRegistry& native);

}  // namespace realmkeep::replay

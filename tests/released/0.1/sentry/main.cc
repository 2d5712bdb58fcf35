// realmd, with one more property and a Task of its own.

#include <iostream>

#include "realm/daemon/daemon.h"
#include "sentry.h"

namespace {

// The caller's thread may not touch a dungeon, so it posts the work to the one that may.
void HoldDrill(realmkeep::Realm& realm) {
  const absl::Status posted = realm.Post(
      "keep", [](realmkeep::Dungeon& keep) { keep.Announce({.x = 6, .y = 2}, example::Alarm{}); });
  if (!posted.ok()) std::cerr << "no drill: " << posted.message() << '\n';
}

}  // namespace

int main(int argc, char** argv) {
  realmkeep::DaemonOptions options;
  options.properties.Add<example::Sentry>();
  options.on_ready = HoldDrill;
  return realmkeep::RunDaemon(argc, argv, options);
}

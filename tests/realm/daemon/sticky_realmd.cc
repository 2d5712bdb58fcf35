// A realmd that a test can make hang. Its gateway is stuck for as long as the world directory has a
// file `stick-gateway`, and its dungeon NAME for as long as it has `stick-NAME`. It also has a
// native property that realmd lacks, Glue, and so stands for a newer program.

#include <atomic>
#include <filesystem>
#include <string>
#include <thread>

#include "realm/core.h"
#include "realm/daemon/daemon.h"

namespace realmkeep {
namespace {

void Pause() { std::this_thread::sleep_for(Milliseconds(20)); }

void HangWhileThereIs(const std::filesystem::path& flag) {
  while (exists(flag)) Pause();
}

void Sabotage(RealmCore& realm, const std::filesystem::path& world) {
  if (const auto flag = world / "stick-gateway"; exists(flag)) {
    const auto hang = [flag](NewsHearer& /*lobby*/) { HangWhileThereIs(flag); };
    realm.node.lobby.Post(MakeTask<NewsHearer>(hang)).IgnoreError();
  }
  for (const std::string& name : realm.DungeonNames()) {
    if (const auto flag = world / ("stick-" + name); exists(flag)) {
      realm.Post(name, [flag](Dungeon& /*dungeon*/) { HangWhileThereIs(flag); }).IgnoreError();
    }
  }
}

int Main(int argc, char** argv) {
  std::atomic<bool> is_over = false;
  std::thread saboteur;
  const auto start = [&](Realm& realm) {
    saboteur = std::thread([&] {
      for (; !is_over; Pause()) Sabotage(RealmCore::Of(realm), argv[1]);
    });
  };
  const auto stop = [&](Realm& /*realm*/) {
    is_over = true;
    saboteur.join();
  };
  return RunDaemon(argc, argv,
                   {.properties = StandardProperties().Add({.name = "Glue"}),
                    .on_ready = start,
                    .on_shutdown = stop});
}

}  // namespace
}  // namespace realmkeep

int main(int argc, char** argv) { return realmkeep::Main(argc, argv); }

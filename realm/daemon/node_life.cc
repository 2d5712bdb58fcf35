#include "realm/daemon/node_life.h"

#include <fcntl.h>
#include <pthread.h>
#include <unistd.h>

#include <cerrno>
#include <chrono>
#include <csignal>
#include <cstdlib>
#include <filesystem>
#include <future>
#include <memory>
#include <mutex>
#include <string>
#include <system_error>
#include <utility>
#include <vector>

#include "base/log.h"
#include "realm/cluster/database.h"
#include "realm/daemon/readiness.h"
#include "realm/daemon/stop_signal.h"

namespace realmkeep {
namespace {

constexpr const char* kOwnProgram = "/proc/self/exe";

std::pair<Cluster::Done, std::future<absl::Status>> MakeCompletion() {
  const auto promise = std::make_shared<std::promise<absl::Status>>();
  return {[promise](absl::Status status) { promise->set_value(std::move(status)); },
          promise->get_future()};
}

size_t OwnDungeons(const Cluster& cluster) {
  for (const Cluster::Member& member : cluster.Members()) {
    if (member.record.boot() == cluster.self().boot()) return member.dungeons;
  }
  return 0;
}

// Not every library opens its descriptors so.
void CloseAllOnExec() {
  std::error_code error;
  for (std::filesystem::directory_iterator entry("/proc/self/fd", error), end; entry != end;
       entry.increment(error)) {
    const auto descriptor =
        static_cast<int>(std::strtol(entry->path().filename().c_str(), nullptr, /*base=*/10));
    if (descriptor > STDERR_FILENO) fcntl(descriptor, F_SETFD, FD_CLOEXEC);
  }
}

// Returns only if it fails.
void RunAnew(const std::filesystem::path& program, std::vector<std::string> arguments) {
  std::vector<char*> argv;
  argv.reserve(arguments.size() + 1);
  for (std::string& argument : arguments) argv.push_back(argument.data());
  argv.push_back(nullptr);
  CloseAllOnExec();
  sigset_t none;
  sigemptyset(&none);
  pthread_sigmask(SIG_SETMASK, &none, nullptr);
  // By its path, the process keeps its name. The link is for a program that has been removed.
  execv(program.c_str(), argv.data());
  execv(kOwnProgram, argv.data());
  Log(Severity::kError, "cannot start anew: {}", std::generic_category().message(errno));
}

}  // namespace

absl::Status AwaitServing(Cluster& cluster, Watchdog& watchdog) {
  auto [done, serving] = MakeCompletion();
  cluster.WhenServing(std::move(done));
  while (serving.wait_for(watchdog.period()) != std::future_status::ready) {
    if (IsStopRequested()) return absl::CancelledError();
    AskForPatience();
    watchdog.Look();
  }
  return serving.get();
}

void HandOver(Cluster& cluster, Watchdog& watchdog) {
  using std::chrono::steady_clock;
  // Several leases, as a node that was to take a dungeon may have to be fenced first.
  constexpr std::chrono::seconds kPatience{15};
  size_t fewest = OwnDungeons(cluster);
  auto deadline = steady_clock::now() + kPatience;
  auto [done, drained] = MakeCompletion();
  cluster.Drain(cluster.self().name(), std::move(done));
  while (drained.wait_for(watchdog.period()) != std::future_status::ready) {
    if (const size_t left = OwnDungeons(cluster); left < fewest) {
      fewest = left;
      deadline = steady_clock::now() + kPatience;
      AskForPatience();
      Log(Severity::kInfo, "handing over dungeons: {} to go", left);
    } else if (steady_clock::now() >= deadline) {
      return Log(Severity::kWarning,
                 "gave up handing over, as no dungeon has left in {} s; {} are still here",
                 kPatience.count(), left);
    }
    watchdog.Look();
  }
  if (const absl::Status status = drained.get(); status.ok()) {
    Log(Severity::kInfo, "the other nodes have taken over");
  } else {
    Log(Severity::kInfo, "not handing over: {}", MessageOf(status));
  }
}

std::function<void(const absl::Status& why)> MakeNodeEnder(int argc, char** argv) {
  std::error_code ignored;
  return [program = std::filesystem::read_symlink(kOwnProgram, ignored),
          arguments = std::vector<std::string>(argv, argv + argc)](const absl::Status& why) {
    // A second caller waits for the first to end the process.
    static std::mutex mutex;
    const std::scoped_lock lock(mutex);
    // A request to stop that came from here on would be lost with the old program.
    std::signal(SIGTERM, SIG_DFL);
    const bool starts_anew = cluster::IsOutdated(why) && !IsStopRequested();
    Log(Severity::kError, "{}; {}", MessageOf(why), starts_anew ? "starting anew" : "exiting");
    FlushLog();
    if (starts_anew) RunAnew(program, arguments);
    FlushLog();
    std::_Exit(1);
  };
}

}  // namespace realmkeep

#include "realm/daemon/readiness.h"

#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include <cerrno>
#include <charconv>
#include <cstddef>
#include <cstdio>
#include <cstdlib>
#include <system_error>

#include "base/log.h"

namespace realmkeep {
namespace {

std::string_view VariableOf(const char* name) {
  const char* const value = std::getenv(name);
  return value != nullptr ? value : "";
}

// Zero if it is unset, or no number.
int64_t NumberInEnvironment(const char* name) {
  const std::string_view text = VariableOf(name);
  int64_t number = 0;
  return std::from_chars(text.begin(), text.end(), number).ptr == text.end() ? number : 0;
}

// The protocol of sd_notify(3). Calling that would tie every game to libsystemd for one datagram.
std::error_code Notify(std::string_view state, int flags) {
  const std::string_view manager = VariableOf("NOTIFY_SOCKET");
  if (manager.empty()) return {};
  sockaddr_un address{.sun_family = AF_UNIX};
  if (manager.size() > sizeof address.sun_path) {
    return std::make_error_code(std::errc::filename_too_long);
  }
  manager.copy(address.sun_path, manager.size());
  if (manager.starts_with('@')) address.sun_path[0] = '\0';  // In the abstract namespace.
  const auto length = static_cast<socklen_t>(offsetof(sockaddr_un, sun_path) + manager.size());

  const int sender = socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0);
  if (sender < 0) return {errno, std::generic_category()};
  const ssize_t sent = sendto(sender, state.data(), state.size(), flags,
                              reinterpret_cast<const sockaddr*>(&address), length);
  const std::error_code error(sent < 0 ? errno : 0, std::generic_category());
  close(sender);
  return error;
}

}  // namespace

void TellServiceManager(std::string_view state) { Notify(state, MSG_DONTWAIT); }

void AskForPatience() { TellServiceManager("EXTEND_TIMEOUT_USEC=60000000"); }

std::optional<Duration> WatchdogTimeout() {
  const Duration timeout(NumberInEnvironment("WATCHDOG_USEC"));
  const int64_t watched = NumberInEnvironment("WATCHDOG_PID");
  if (timeout <= Duration() || (watched != 0 && watched != getpid())) return std::nullopt;
  return timeout;
}

void AnnounceReady(std::string_view summary) {
  if (const std::error_code error = Notify("READY=1", /*flags=*/0)) {
    Log(Severity::kWarning, "cannot tell the service manager at NOTIFY_SOCKET={}: {}",
        VariableOf("NOTIFY_SOCKET"), error.message());
  }
  FlushLog();
  std::fputs(fmt::format("ready: {}\n", summary).c_str(), stdout);
  std::fflush(stdout);
}

}  // namespace realmkeep

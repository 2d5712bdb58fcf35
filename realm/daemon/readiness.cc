#include "realm/daemon/readiness.h"

#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include <cerrno>
#include <cstddef>
#include <cstdio>
#include <cstdlib>
#include <system_error>

#include "base/log.h"

namespace realmkeep {
namespace {

// The protocol of sd_notify(3). Calling that would tie every game to libsystemd for one datagram.
std::error_code Notify(std::string_view manager, std::string_view state) {
  sockaddr_un address{.sun_family = AF_UNIX};
  if (manager.size() > sizeof address.sun_path) {
    return std::make_error_code(std::errc::filename_too_long);
  }
  manager.copy(address.sun_path, manager.size());
  if (manager.starts_with('@')) address.sun_path[0] = '\0';  // In the abstract namespace.
  const auto length = static_cast<socklen_t>(offsetof(sockaddr_un, sun_path) + manager.size());

  const int sender = socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0);
  if (sender < 0) return {errno, std::generic_category()};
  const ssize_t sent = sendto(sender, state.data(), state.size(), 0,
                              reinterpret_cast<const sockaddr*>(&address), length);
  const std::error_code error(sent < 0 ? errno : 0, std::generic_category());
  close(sender);
  return error;
}

}  // namespace

void AnnounceReady(std::string_view summary) {
  if (const char* manager = std::getenv("NOTIFY_SOCKET"); manager != nullptr && *manager != '\0') {
    if (const std::error_code error = Notify(manager, "READY=1")) {
      Log(Severity::kWarning, "cannot tell the service manager at NOTIFY_SOCKET={}: {}", manager,
          error.message());
    }
  }
  FlushLog();
  std::fputs(fmt::format("ready: {}\n", summary).c_str(), stdout);
  std::fflush(stdout);
}

}  // namespace realmkeep

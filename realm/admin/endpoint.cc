#include "realm/admin/endpoint.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>
#include <thread>

#include "base/status.h"

namespace realmkeep {
namespace {

// False if another process still has the lock after `patience`.
absl::StatusOr<bool> Lock(const Folder& folder, int kind, Duration patience) {
  constexpr Milliseconds kPause{10};
  const auto end = std::chrono::steady_clock::now() + patience;
  while (flock(folder.descriptor(), kind | LOCK_NB) != 0) {
    if (errno != EWOULDBLOCK) {
      return Unavailable("it cannot be locked: {}", std::generic_category().message(errno));
    }
    if (std::chrono::steady_clock::now() >= end) return false;
    std::this_thread::sleep_for(kPause);
  }
  return true;
}

}  // namespace

absl::StatusOr<Folder> Folder::Open(const std::filesystem::path& path) {
  const int descriptor = open(path.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (descriptor >= 0) return Folder(descriptor);
  if (errno == ENOENT) return NotFound("there is no folder {}", path.string());
  return Refused("cannot open {}: {}", path.string(), std::generic_category().message(errno));
}

Folder& Folder::operator=(Folder&& other) noexcept {
  std::swap(descriptor_, other.descriptor_);
  return *this;
}

Folder::~Folder() {
  if (descriptor_ >= 0) close(descriptor_);
}

absl::StatusOr<WorldLock> WorldLock::Acquire(const std::filesystem::path& world) {
  // Outlasts IsHeld's glance, and a killed daemon's last moments.
  constexpr Milliseconds kPatience{500};
  RK_ASSIGN_OR_RETURN(Folder folder, Folder::Open(world));
  const absl::StatusOr<bool> locked = Lock(folder, LOCK_EX, kPatience);
  RK_RETURN_IF_ERROR(Within(world.string(), locked.status()));
  if (!*locked) {
    return Refused("another daemon is already running {0}; `realmctl -w {0} shutdown` ends it",
                   world.string());
  }
  return WorldLock(std::move(folder));
}

bool WorldLock::IsHeld(const std::filesystem::path& world, Duration patience) {
  const absl::StatusOr<Folder> folder = Folder::Open(world);
  return folder.ok() && !Lock(*folder, LOCK_SH, patience).value_or(true);
}

absl::StatusOr<AdminAddress> AdminAddress::Of(const std::filesystem::path& world) {
  RK_ASSIGN_OR_RETURN(Folder state, Folder::Open(world / "state"));
  return AdminAddress(std::move(state));
}

// A socket's path holds 107 bytes, and a world may lie deeper than that.
std::string AdminAddress::path() const {
  return fmt::format("/proc/self/fd/{}/admin.sock", state_.descriptor());
}

}  // namespace realmkeep

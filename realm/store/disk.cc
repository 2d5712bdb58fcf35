#include "realm/store/disk.h"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

#include "base/status.h"

namespace realmkeep {
namespace {

absl::Status OpenAndSync(const std::filesystem::path& path, int flags) {
  const int descriptor = open(path.c_str(), flags | O_CLOEXEC, S_IRUSR | S_IWUSR);
  const int error = descriptor >= 0 && fsync(descriptor) == 0 ? 0 : errno;
  if (descriptor >= 0) close(descriptor);
  if (error == 0) return absl::OkStatus();
  return Unavailable("cannot write {}: {}", path.string(), std::generic_category().message(error));
}

}  // namespace

absl::Status CreatePrivate(const std::filesystem::path& file) {
  return OpenAndSync(file, O_WRONLY | O_CREAT | O_EXCL);
}

absl::Status Sync(const std::filesystem::path& path) { return OpenAndSync(path, O_RDONLY); }

}  // namespace realmkeep

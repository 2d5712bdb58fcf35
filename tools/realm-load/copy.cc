#include "tools/realm-load/copy.h"

#include "base/status.h"

namespace realmkeep::load {

namespace fs = std::filesystem;

absl::Status CopyAuthored(const fs::path& from, const fs::path& to) {
  std::error_code error;
  if (!fs::exists(from / "realm.toml", error))
    return NotFound("{} has no realm.toml", from.string());
  fs::create_directory(to, error);
  for (const fs::directory_entry& entry : fs::directory_iterator(from, error)) {
    const fs::path name = entry.path().filename();
    if (name == "state" || name == ".git") continue;
    fs::copy(entry, to / name, fs::copy_options::recursive, error);
    if (error) break;
  }
  return error ? Unavailable("cannot copy {}: {}", from.string(), error.message())
               : absl::OkStatus();
}

}  // namespace realmkeep::load

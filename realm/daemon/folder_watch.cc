#include "realm/daemon/folder_watch.h"

#include <poll.h>
#include <sys/eventfd.h>
#include <sys/inotify.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <cstring>
#include <system_error>
#include <utility>

#include "base/log.h"
#include "base/status.h"

namespace realmkeep {
namespace {

namespace fs = std::filesystem;
using std::chrono::steady_clock;

constexpr int kPauseMs = 100;
// For changes that never pause.
constexpr std::chrono::seconds kLongestWait{2};

// Not IN_MODIFY: that would be half a file, or the daemon's own log.
constexpr uint32_t kEvents =
    IN_CLOSE_WRITE | IN_CREATE | IN_DELETE | IN_MOVE | IN_DELETE_SELF | IN_MOVE_SELF;

bool IsLeftOut(const fs::path& path) {
  return path == "state" || path.filename().native().starts_with('.');
}

}  // namespace

FolderWatch::FolderWatch(fs::path directory)
    : directory_(std::move(directory)),
      events_(inotify_init1(IN_CLOEXEC | IN_NONBLOCK)),
      interrupts_(eventfd(0, EFD_CLOEXEC)) {}

absl::StatusOr<std::unique_ptr<FolderWatch>> FolderWatch::Open(fs::path directory) {
  std::unique_ptr<FolderWatch> watch(new FolderWatch(std::move(directory)));
  if (watch->events_ < 0 || watch->interrupts_ < 0) {
    return Unavailable("cannot watch the world's files: {}",
                       std::generic_category().message(errno));
  }
  watch->Survey();
  return watch;
}

FolderWatch::~FolderWatch() {
  if (events_ >= 0) close(events_);
  if (interrupts_ >= 0) close(interrupts_);
}

void FolderWatch::Interrupt() const { eventfd_write(interrupts_, 1); }

std::optional<std::set<std::string>> FolderWatch::Next() {
  std::set<std::string> changed;
  steady_clock::time_point end;
  while (changed.empty() || steady_clock::now() < end) {
    pollfd sources[] = {{events_, POLLIN, 0}, {interrupts_, POLLIN, 0}};
    if (poll(sources, 2, changed.empty() ? -1 : kPauseMs) == 0) break;
    if (sources[1].revents != 0) return std::nullopt;
    if (changed.empty()) end = steady_clock::now() + kLongestWait;
    ReadEvents(changed);
  }
  // Before the caller reads the files, so that no save in a new folder falls between the two.
  Survey();
  return changed;
}

void FolderWatch::ReadEvents(std::set<std::string>& changed) {
  char buffer[16 << 10];
  const ssize_t size = read(events_, buffer, sizeof buffer);
  inotify_event event{};
  for (const char* next = buffer; next < buffer + std::max<ssize_t>(size, 0);
       next += sizeof event + event.len) {
    std::memcpy(&event, next, sizeof event);
    if ((event.mask & IN_Q_OVERFLOW) != 0) changed.emplace();
    const auto found = watched_.find(event.wd);
    if (found == watched_.end() || (event.mask & kEvents) == 0) continue;
    const fs::path path = event.len > 0 ? found->second / (next + sizeof event) : found->second;
    if (!IsLeftOut(path)) changed.insert(path);
  }
}

void FolderWatch::Survey() {
  const std::map<int, fs::path> before = std::exchange(watched_, {});
  // These first: a folder that links give two paths is known by the first.
  for (const char* folder : {"scripts", "prototypes", "interactions", "dungeons", ""})
    Watch(folder);
  for (const auto& [number, path] : before) {
    if (!watched_.contains(number)) inotify_rm_watch(events_, number);
  }
}

void FolderWatch::Watch(const fs::path& path) {
  const fs::path whole = directory_ / path;
  const int number = inotify_add_watch(events_, whole.c_str(), kEvents);
  if (number < 0 && errno == ENOSPC && !std::exchange(warned_, true)) {
    Log(Severity::kWarning, "cannot watch {} and others; raise fs.inotify.max_user_watches",
        whole.string());
  }
  // The same number comes again for the same folder, which ends a loop of links.
  if (number < 0 || !watched_.try_emplace(number, path).second) return;
  std::error_code ignored;
  for (fs::directory_iterator entry(whole, ignored), end; entry != end; entry.increment(ignored)) {
    const fs::path inner = path / entry->path().filename();
    // A folder does not hear of changes to what its links lead to.
    if (!IsLeftOut(inner) && (entry->is_symlink(ignored) || entry->is_directory(ignored))) {
      Watch(inner);
    }
  }
}

}  // namespace realmkeep

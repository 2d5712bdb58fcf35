#include "realm/daemon/usable_memory.h"

#include <pthread.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <fstream>
#include <string>

namespace realmkeep {
namespace {

// Without a limit the file says "max", or is not there.
void ObeyFile(const std::filesystem::path& file, size_t& bytes) {
  if (size_t limit = 0; std::ifstream(file) >> limit) bytes = std::min(bytes, limit);
}

// A limit holds for all groups below its own.
void ObeyControlGroups(size_t& bytes) {
  std::filesystem::path group = "/sys/fs/cgroup";
  ObeyFile(group / "memory.max", bytes);
  std::ifstream memberships("/proc/self/cgroup");
  for (std::string line; std::getline(memberships, line);) {
    constexpr std::string_view kUnified = "0::/";
    if (!line.starts_with(kUnified)) continue;
    for (const std::filesystem::path& part : std::filesystem::path(line.substr(kUnified.size())))
      ObeyFile((group /= part) / "memory.max", bytes);
  }
}

size_t ResourceLimit() {
  size_t bytes = SIZE_MAX;
  for (const auto resource : {RLIMIT_AS, RLIMIT_DATA}) {
    if (rlimit limit{}; getrlimit(resource, &limit) == 0)
      bytes = std::min<size_t>(bytes, limit.rlim_cur);
  }
  return bytes;
}

}  // namespace

size_t UsableMemoryBytes() {
  size_t bytes =
      std::min<size_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGE_SIZE), ResourceLimit());
  ObeyControlGroups(bytes);
  return bytes;
}

size_t UsableBytesPerThread() {
  if (ResourceLimit() > UsableMemoryBytes()) return 0;
  size_t bytes = 0;
  pthread_attr_t defaults;
  pthread_attr_init(&defaults);
  pthread_attr_getstacksize(&defaults, &bytes);
  pthread_attr_destroy(&defaults);
  return bytes;
}

}  // namespace realmkeep

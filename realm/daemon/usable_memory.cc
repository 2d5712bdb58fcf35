#include "realm/daemon/usable_memory.h"

#include <malloc.h>
#include <pthread.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <fstream>
#include <string>
#include <utility>

#include "task/parallel.h"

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

size_t StackBytes() {
  size_t bytes = 0;
  pthread_attr_t defaults;
  pthread_attr_init(&defaults);
  pthread_attr_getstacksize(&defaults, &bytes);
  pthread_attr_destroy(&defaults);
  return bytes;
}

size_t LimitOn(int resource) {
  rlimit limit{};
  return getrlimit(resource, &limit) == 0 ? limit.rlim_cur : SIZE_MAX;
}

// What is left once the program and the stacks of the threads that every realm has are mapped.
size_t ResourceLimit() {
  constexpr size_t kStacksOfOverhead = 40;
  const size_t bytes = std::min(LimitOn(RLIMIT_AS), LimitOn(RLIMIT_DATA));
  return bytes - std::min(kStacksOfOverhead * StackBytes(), bytes / 4 * 3);
}

}  // namespace

size_t UsableMemoryBytes() {
  size_t bytes =
      std::min<size_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGE_SIZE), ResourceLimit());
  ObeyControlGroups(bytes);
  return bytes;
}

size_t UsableBytesPerThread() { return ResourceLimit() > UsableMemoryBytes() ? 0 : StackBytes(); }

// Each arena past the first reserves 64 MiB at a time, and glibc makes up to eight for each core.
void FitAllocatorToAddressLimit() {
  constexpr size_t kBytesPerArena = size_t{2} << 30;
  constexpr int kUsualArenasPerCore = 8;
  const size_t arenas = 1 + LimitOn(RLIMIT_AS) / kBytesPerArena;
  if (std::cmp_less(arenas, kUsualArenasPerCore * CoreCount()))
    mallopt(M_ARENA_MAX, static_cast<int>(arenas));
}

}  // namespace realmkeep

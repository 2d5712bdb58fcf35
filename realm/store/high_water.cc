#include "realm/store/high_water.h"

#include <fcntl.h>
#include <unistd.h>

#include <fstream>
#include <string>
#include <tuple>

#include "base/status.h"
#include "realm/store/disk.h"

namespace realmkeep {

// The number stands twice, so that a reader can tell when it has met a write halfway.

uint64_t HighWaterMark::Read(const std::filesystem::path& state) {
  uint64_t height = 0, again = 0;
  std::ifstream(WithSuffix(state, kSuffix)) >> height >> again;
  return height == again ? height : 0;
}

void HighWaterMark::Remove(const std::filesystem::path& state) {
  unlink(WithSuffix(state, kSuffix).c_str());
}

HighWaterMark::HighWaterMark(const std::filesystem::path& state)
    : file_(WithSuffix(state, kSuffix)) {}

HighWaterMark::~HighWaterMark() {
  if (descriptor_ >= 0) close(descriptor_);
}

void HighWaterMark::Raise(uint64_t height) {
  if (descriptor_ < 0) {
    descriptor_ = open(file_.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR);
  }
  const std::string text = fmt::format("{0:020} {0:020}\n", height);
  std::ignore = pwrite(descriptor_, text.data(), text.size(), 0);
}

}  // namespace realmkeep

#pragma once

#include <span>
#include <string_view>

namespace realmkeep::ctl {

struct StarterFile {
  // Inside the world directory.
  std::string_view path;
  std::string_view bytes;
};

// examples/starter, as it was when the program was built.
std::span<const StarterFile> StarterFiles();

}  // namespace realmkeep::ctl

#pragma once

#include <string>

namespace realmkeep::source {

struct Decoded {
  // UTF-8, with "\n" for every line break and no byte-order mark. It ends at the first fault.
  std::string text;
  // Empty if all of the bytes were sound.
  std::string fault;
};

// Reads UTF-8; UTF-16 and UTF-32 in either order, marked or not; and XML in what it declares.
Decoded Decode(std::string bytes);

}  // namespace realmkeep::source

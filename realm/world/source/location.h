#pragma once

#include <string>
#include <string_view>

namespace realmkeep::source {

// A place in an authored file. Lines and columns count from 1, columns in characters.
struct Location {
  // "path:line:column"
  std::string ToString() const;

  // The place that reading `text` from here leads to.
  Location After(std::string_view text) const;

  // Owned by a Report.
  const std::string* path = nullptr;
  int line = 1;
  int column = 1;
};

// Turns byte offsets into locations, in linear time over all calls as long as the offsets rise.
class Locator {
 public:
  Locator(std::string_view text, Location start) : text_(text), start_(start), last_(start) {}

  Location At(size_t offset);

 private:
  std::string_view text_;
  Location start_;
  Location last_;
  size_t last_offset_ = 0;
};

}  // namespace realmkeep::source

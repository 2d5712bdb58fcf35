#include "realm/world/source/location.h"

#include <fmt/core.h>

#include <algorithm>

namespace realmkeep::source {

std::string Location::ToString() const { return fmt::format("{}:{}:{}", *path, line, column); }

Location Location::After(std::string_view text) const {
  Location end = *this;
  for (const char byte : text) {
    if (byte == '\n') {
      ++end.line;
      end.column = 1;
    } else if ((byte & 0xC0) != 0x80) {
      ++end.column;
    }
  }
  return end;
}

Location Locator::At(size_t offset) {
  offset = std::min(offset, text_.size());
  last_ = offset < last_offset_ ? start_.After(text_.substr(0, offset))
                                : last_.After(text_.substr(last_offset_, offset - last_offset_));
  last_offset_ = offset;
  return last_;
}

}  // namespace realmkeep::source

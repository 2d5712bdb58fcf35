#pragma once

#include <fmt/core.h>

#include <cmath>
#include <string>
#include <string_view>

namespace realmkeep {

// Appends `text` in quotes. Invalid bytes become U+FFFD and all control characters are escaped, so
// the result is fit for a terminal too.
void WriteJsonString(std::string_view text, std::string& out);

// JSON has no infinity and no NaN, so those become strings.
void WriteJsonNumber(auto number, std::string& out) {
  if (std::isfinite(static_cast<double>(number))) {
    out += fmt::format("{}", number);
  } else {
    WriteJsonString(fmt::format("{}", number), out);
  }
}

}  // namespace realmkeep

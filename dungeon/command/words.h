#pragma once

// A command as text. Any thread may use this.

#include <optional>
#include <string>
#include <string_view>

#include "base/position.h"

namespace realmkeep::command {

struct Words {
  // Splits at the first space, and drops the spaces around both parts.
  static Words Of(std::string_view line);

  // In lower case.
  std::string verb;
  std::string text;
};

// The same, for a line that a player wrote: control characters are spelled out, and a verb that
// has another spelling gets its usual one.
Words ReadCommand(std::string_view line);

// The step that a verb asks for, if it does.
std::optional<Position> StepOf(std::string_view verb);

std::string Lower(std::string_view text);

}  // namespace realmkeep::command

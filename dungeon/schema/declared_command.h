#pragma once

#include <string>

#include "base/time.h"

namespace realmkeep {

// A command that a world has declared. Immutable; any thread may read it.
struct DeclaredCommand {
  // In lower case.
  std::string verb;
  // For a button.
  std::string label;
  // A command::Role.
  uint8_t role = 0;
  // The property that a character must have for it; empty if any may give it.
  std::string needs;
  // From one success to the next. See kit/cooldowns.h, where it goes by its verb.
  Duration cooldown{};
  // Its key on the hotbar; empty to keep it off that.
  std::string key;
  // For the hotbar: one character, or the path of an image.
  std::string icon;
};

}  // namespace realmkeep

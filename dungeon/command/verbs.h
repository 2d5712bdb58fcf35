#pragma once

// The standard commands.

#include <span>
#include <string_view>

#include "dungeon/command/command.h"

namespace realmkeep::command {

struct Verb {
  std::string_view name;
  // Null for one that the realm carries out, and no dungeon.
  absl::Status (*obey)(GameObject character, const Command& command);
  // Both empty if another's line in the help covers it.
  std::string_view usage;
  std::string_view help;
  Role role = Role::kPlayer;
};

std::span<const Verb> StandardVerbs();

}  // namespace realmkeep::command

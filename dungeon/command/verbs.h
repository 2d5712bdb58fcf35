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
  // The keys of its line in the help, which it may share with the verb before it.
  std::string_view usage;
  std::string_view help;
  Role role = Role::kPlayer;
};

std::span<const Verb> StandardVerbs();

// Null unless `name` is that of one, and the world has them.
const Verb* FindDiagonalStep(GameObject character, std::string_view name);

}  // namespace realmkeep::command

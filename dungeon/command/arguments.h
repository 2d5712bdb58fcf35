#pragma once

// The arguments of a declared command, as people type them and point at them.

#include <absl/status/statusor.h>

#include <string>
#include <vector>

#include "base/phrasebook.h"
#include "dungeon/command/command.h"
#include "dungeon/schema/declared_command.h"

namespace realmkeep::command {

// A value for each argument, or a refusal that is fit to show.
absl::StatusOr<std::vector<DeclaredCommand::Value>> ReadArguments(GameObject character,
                                                                  const Command& command,
                                                                  const DeclaredCommand& declared);

// Whether the object is of the sort that the argument takes, wherever it may be.
bool Fits(GameObject object, const DeclaredCommand::Argument& argument);

// As in "sell [NUMBER] THING to SHOP".
std::string UsageOf(const DeclaredCommand& declared, const Phrasebook& phrases);

}  // namespace realmkeep::command

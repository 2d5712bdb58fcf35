#pragma once

// The commands that a world declares: who may give one, and what happens then.

#include <string_view>
#include <vector>

#include "dungeon/command/command.h"
#include "dungeon/schema/declared_command.h"

namespace realmkeep::command {

// Null unless the character's world declares one of that name for that role.
const DeclaredCommand* FindDeclared(GameObject character, Role role, std::string_view verb);

bool MeetsNeeds(GameObject character, const DeclaredCommand& declared);

// Those of that role whose needs the character meets, in the order of their declaration.
std::vector<const DeclaredCommand*> DeclaredFor(GameObject character, Role role);

// For a character that may give it. A refusal or a failure leaves no trace.
absl::Status ObeyDeclared(GameObject character, const Command& command,
                          const DeclaredCommand& declared);

}  // namespace realmkeep::command

#include "dungeon/command/schema.h"

#include "dungeon/command/command.h"
#include "dungeon/schema/declared_command.h"

namespace realmkeep::command {

void DescribeCommands(const Catalog& catalog, protocol::Schema& schema) {
  using Described = protocol::DeclaredCommand;
  static_assert(int{DeclaredCommand::Argument::kText} == Described::Argument::TEXT);
  static_assert(int{DeclaredCommand::kDrag} == Described::DRAG);

  for (const auto& command : catalog.logic().commands) {
    Described& described = *schema.add_commands();
    described.set_verb(command->verb);
    described.set_label(command->label);
    described.set_help(command->help);
    described.set_role(std::string(kRoleNames[command->role]));
    described.set_needs(command->needs);
    described.set_gesture(static_cast<Described::Gesture>(command->gesture));
    for (const DeclaredCommand::Argument& argument : command->arguments) {
      Described::Argument& added = *described.add_arguments();
      added.set_kind(static_cast<Described::Argument::Kind>(argument.kind));
      added.set_having(argument.having);
      added.set_range(argument.range);
      added.set_optional(argument.optional);
    }
  }
}

}  // namespace realmkeep::command

#include "dungeon/script/command_declarations.h"

namespace realmkeep::script {

void ReadCommands(Interpreter&, const std::shared_ptr<const Program>&, const PropertyRegistry&,
                  Compiled&) {}

}  // namespace realmkeep::script

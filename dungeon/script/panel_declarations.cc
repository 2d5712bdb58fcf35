#include "dungeon/script/panel_declarations.h"

namespace realmkeep::script {

void ReadPanel(Interpreter&, const PropertyRegistry&, Compiled&) {}

}  // namespace realmkeep::script

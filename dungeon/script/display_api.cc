// Menus and cues, for scripts.

#include "dungeon/script/api.h"

namespace realmkeep::script {

std::span<const Function> DisplayObjectMethods() { return {}; }
std::span<const Function> DisplayPlaceMethods() { return {}; }

}  // namespace realmkeep::script

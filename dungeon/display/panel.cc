#include "dungeon/display/panel.h"

namespace realmkeep::display {

void TellPanel(GameObject, uint8_t) {}

}  // namespace realmkeep::display

#pragma once

// The character panel and the hotbar, as data and in words. A role is a command::Role.

#include <cstdint>
#include <string>

#include "dungeon/display/layout.h"
#include "dungeon/game_object.h"
#include "proto/display.pb.h"

namespace realmkeep {
class Catalog;
}

namespace realmkeep::display {

// Whether the world declares a row, or a command with a key. Any thread may ask.
bool HasPanel(const Catalog& catalog);

// The world's own; it has no rows if the world declares none.
const Layout& LayoutOf(const Catalog& catalog);

// Times count from `ago` before now.
protocol::Panel PaintPanel(GameObject character, const Layout& layout, uint8_t role,
                           Duration ago = {});

// Tells its player, in words, all that the character panel and the hotbar show to that role. In a
// world that declares no rows, that is its health, attributes and effects.
void TellPanel(GameObject character, uint8_t role);

// The world's bars, as one line with its line feed; empty if the character has none.
std::string SummarizeBars(GameObject character);

}  // namespace realmkeep::display

#pragma once

// What a character sees, for a person at a terminal.

#include <string>

#include "dungeon/game_object.h"

namespace realmkeep::command {

struct Screen {
  int columns = 80;
  int rows = 24;
  bool colored = true;
};

// A caption and a map of the cells in view, as much of it as fits. Each line ends in a line feed.
// The only escape sequences are those for colour.
std::string DrawView(GameObject character, int sight, const Screen& screen);

// In words: the things in view that are more than scenery, and where they are.
std::string DescribeView(GameObject character, int sight);

// What lies at its feet; empty if nothing does.
std::string DescribeCell(GameObject character);

}  // namespace realmkeep::command

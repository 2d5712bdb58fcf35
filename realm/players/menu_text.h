#pragma once

#include <string>

#include "base/phrasebook.h"
#include "proto/display.pb.h"

namespace realmkeep::players {

// A menu for a person at a terminal, with how to answer it. Empty if it is no menu.
std::string MenuInWords(const protocol::Menu& menu, const Phrasebook& phrases);

}  // namespace realmkeep::players

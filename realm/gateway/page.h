#pragma once

#include <map>
#include <string>

namespace realmkeep::gateway {

// The files of the game page by name, built into the program so that it needs no checkout. There
// are none unless it was built with REALMKEEP_WEB.
std::map<std::string, std::string> GamePageFiles();

}  // namespace realmkeep::gateway

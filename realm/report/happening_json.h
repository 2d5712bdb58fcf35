#pragma once

#include <string_view>

#include "dungeon/happening.h"
#include "realm/report/json.h"

namespace realmkeep {

// As traces and the bridge call it.
std::string_view NameOf(Happening::Kind kind);

Json ToJson(const Happening& happening);

}  // namespace realmkeep

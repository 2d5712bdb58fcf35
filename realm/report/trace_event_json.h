#pragma once

#include <string_view>

#include "base/json.h"
#include "dungeon/border/trace_event.h"

namespace realmkeep {

// As traces and the bridge call it.
std::string_view NameOf(TraceEvent::Kind kind);

Json ToJson(const TraceEvent& event);

}  // namespace realmkeep

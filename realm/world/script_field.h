#pragma once

#include <optional>
#include <string>

#include "proto/value.pb.h"
#include "realm/world/source/element.h"
#include "realm/world/source/report.h"

namespace realmkeep::world {

// What an author wrote for a script's field, as it is stored. It must be of the same kind as the
// field's default.
std::optional<std::string> ReadScriptField(const source::Element& written,
                                           const proto::Value& usual, source::Report& report);

}  // namespace realmkeep::world

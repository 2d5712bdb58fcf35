#pragma once

#include <absl/status/status.h>

#include <string_view>

#include "base/json.h"
#include "realm/console/terminal.h"
#include "tools/realmctl/arguments.h"

namespace realmkeep::ctl {

using namespace console;  // NOLINT(google-build-using-namespace): every verb prints.

// Ends a verb with its result: the value for --json, or else the lines for people.
inline absl::Status Answer(const Arguments& arguments, const Json& value, std::string_view lines) {
  Print(arguments.json ? value.text() + '\n' : lines);
  return absl::OkStatus();
}

}  // namespace realmkeep::ctl

#pragma once

// A database's address is a libpq connection string, as a URI or as keywords. It may hold a
// password, so nothing here repeats one that it has not understood.

#include <absl/status/statusor.h>

#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace realmkeep::postgres {

// `configured`, which is what realm.toml has for `[cluster] postgres`, or else $REALM_POSTGRES.
// Empty if there is neither.
std::string ChooseAddress(std::string_view configured);

// For logs and messages.
std::string WithoutPassword(std::string_view address);

// libpq's options for one of the servers that an address names.
using Server = std::map<std::string, std::string>;

// At least one. Invalid if the address is malformed.
absl::StatusOr<std::vector<Server>> ServersOf(std::string_view address);

}  // namespace realmkeep::postgres

#pragma once

#include <string>
#include <vector>

#include "base/time.h"
#include "dungeon/schema/catalog.h"
#include "proto/link_state.pb.h"
#include "realm/link/manifest.h"

namespace realmkeep::links {

// Whether it is a visitor from the realm with that key.
bool IsFrom(const proto::Object& object, std::string_view home);

// Writes a parked traveller as a serialized Manifest, which ParseManifest passes. `account` is the
// name of its player, and `now` is since 1970. A refusal is fit to show.
absl::StatusOr<std::string> Pack(const Catalog& catalog, const Terms& terms,
                                 const proto::Blueprint& traveller, const std::string& account,
                                 Duration now);

// What this realm holds on to while the object is away.
proto::RollEntry LeftBehind(const Catalog& catalog, const Terms& terms,
                            const proto::Object& object);

}  // namespace realmkeep::links

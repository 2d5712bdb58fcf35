#pragma once

#include "base/net/wire.h"
#include "realm/world/settings.h"

namespace realmkeep::gateway {

// Whether a request comes from no browser, from a page of this server, or from one of
// `listen.origins`.
bool HasFriendlyOrigin(const net::WebRequest& request, const Settings::Listen& listen);

}  // namespace realmkeep::gateway

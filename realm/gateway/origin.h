#pragma once

#include <optional>

#include "base/net/wire.h"
#include "realm/world/settings.h"

namespace realmkeep::gateway {

// Lets a request become a WebSocket if it is for /play and comes from no browser, from a page of
// this server, or from one of `listen.origins`.
std::optional<net::WebRefusal> JudgeRequest(const net::WebRequest& request,
                                            const Settings::Listen& listen);

}  // namespace realmkeep::gateway

#pragma once

// /metrics and /healthz. Neither asks anything of a dungeon's thread.

#include <optional>

#include "base/net/wire.h"

namespace realmkeep {
class RealmCore;
}

namespace realmkeep::gateway {

// Nothing for any other path.
std::optional<net::WebReply> AnswerMonitor(const RealmCore& realm, const net::WebRequest& request);

// Whether a request that reached a loopback port began on this machine, as far as can be told: not
// if a proxy passed it on, or it names another host.
bool IsLocal(const net::WebRequest& request);

}  // namespace realmkeep::gateway

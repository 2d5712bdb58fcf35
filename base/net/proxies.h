#pragma once

// Who is calling, when proxies may stand in between.

#include <span>
#include <string>
#include <string_view>

#include "base/subnet.h"

namespace realmkeep::net {

// An IP address as Caller::host has it.
std::string HostAt(std::string_view address);

bool IsListed(std::string_view address, std::span<const Subnet> proxies);

// The host that a request began at, which came from the address `peer` with this X-Forwarded-For.
// Each proxy adds its own caller at the right, so the first from there that is no listed proxy is
// the last word to be believed. A proxy that names nobody, or no address, answers for itself.
std::string HostBehind(std::string_view peer, std::string_view forwarded_for,
                       std::span<const Subnet> proxies);

}  // namespace realmkeep::net

#pragma once

#include <cstdint>

#include "realm/gateway/telnet.h"
#include "realm/world/settings.h"

namespace realmkeep::gateway {

// What only a running realm knows of itself.
struct ListingFacts {
  int64_t players = 0;
  int64_t booted_unix_seconds = 0;
  // Each is 0 if nothing listens.
  uint16_t port = 0;
  uint16_t tls_port = 0;
};

// What the realm tells the sites that list MUDs.
Listing ListingOf(const Settings& settings, const ListingFacts& facts);

}  // namespace realmkeep::gateway

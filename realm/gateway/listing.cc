#include "realm/gateway/listing.h"

#include <string>

#include "base/version.h"

namespace realmkeep::gateway {

Listing ListingOf(const Settings& settings, const ListingFacts& facts) {
  Listing listing = settings.mssp;
  listing["PLAYERS"] = std::to_string(facts.players);
  listing["UPTIME"] = std::to_string(facts.booted_unix_seconds);
  listing.emplace("NAME", settings.name);
  listing.emplace("CODEBASE", "Realmkeep " + std::string(Version()));
  if (facts.port != 0) listing.emplace("PORT", std::to_string(facts.port));
  if (facts.tls_port != 0) listing.emplace("SSL", std::to_string(facts.tls_port));
  for (const char* feature : {"ANSI", "GMCP", "MCCP", "UTF-8", "XTERM 256 COLORS"}) {
    listing.emplace(feature, "1");
  }
  return listing;
}

}  // namespace realmkeep::gateway

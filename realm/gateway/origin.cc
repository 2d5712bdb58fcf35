#include "realm/gateway/origin.h"

#include <algorithm>

#include "dungeon/command/words.h"

namespace realmkeep::gateway {
namespace {

using command::Lower;

// Anyone can point a name of their own at this machine, and a page from there then looks like one
// from here. A certificate rules that out, and so does a host that is no such name.
bool IsOwnPage(const net::WebRequest& request, bool has_tls) {
  const std::string authority = Lower(request.host);
  if (Lower(request.origin) != (has_tls ? "https://" : "http://") + authority) return false;
  const std::string_view host = net::HostOf(authority);
  return has_tls || host == "localhost" || authority.starts_with('[') ||
         host.find_first_not_of("0123456789.") == host.npos;
}

}  // namespace

bool HasFriendlyOrigin(const net::WebRequest& request, const Settings::Listen& listen) {
  const bool is_listed = std::ranges::count(listen.origins, Lower(request.origin), Lower) != 0;
  return request.origin.empty() || is_listed || IsOwnPage(request, !listen.certificate.empty());
}

}  // namespace realmkeep::gateway

#include "realm/gateway/origin.h"

#include <algorithm>

#include "dungeon/command/words.h"

namespace realmkeep::gateway {
namespace {

using command::Lower;

// A certificate proves that a name is ours.
bool IsOwnPage(const net::WebRequest& request, bool has_tls) {
  const std::string authority = Lower(request.host);
  if (Lower(request.origin) != (has_tls ? "https://" : "http://") + authority) return false;
  return has_tls || net::IsBeyondDns(authority);
}

}  // namespace

bool HasFriendlyOrigin(const net::WebRequest& request, const Settings::Listen& listen) {
  const bool is_listed = std::ranges::count(listen.origins, Lower(request.origin), Lower) != 0;
  const bool has_tls = !listen.certificate.empty() || request.has_tls_to_proxy;
  return request.origin.empty() || is_listed || IsOwnPage(request, has_tls);
}

}  // namespace realmkeep::gateway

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

std::optional<net::WebRefusal> JudgeRequest(const net::WebRequest& request,
                                            const Settings::Listen& listen) {
  const std::string_view path = request.target.substr(0, request.target.find('?'));
  if (path != "/play")
    return net::WebRefusal{404, "This is a Realmkeep realm. Clients connect to /play.\n"};
  if (!request.is_upgrade) return net::WebRefusal{426, "/play is a WebSocket.\n"};
  const bool is_listed = std::ranges::count(listen.origins, Lower(request.origin), Lower) != 0;
  if (request.origin.empty() || is_listed || IsOwnPage(request, !listen.certificate.empty()))
    return std::nullopt;
  return net::WebRefusal{403, "That Origin is not among listen.origins in realm.toml.\n"};
}

}  // namespace realmkeep::gateway

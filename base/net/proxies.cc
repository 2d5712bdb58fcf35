#include "base/net/proxies.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_split.h>

#include <algorithm>
#include <vector>

#include "base/net/wire.h"

namespace realmkeep::net {
namespace {

// Without a port, which some proxies add, or the zone of a link-local address.
absl::StatusOr<Subnet> ParseAddress(std::string_view text) {
  if (text.find('/') != text.npos) return absl::InvalidArgumentError("it is a range");
  if (text.starts_with('[') || std::ranges::count(text, ':') == 1) text = HostOf(text);
  return Subnet::Parse(text.substr(0, text.find('%')));
}

}  // namespace

std::string HostAt(std::string_view address) {
  const std::string whole = ParseAddress(address).value().ToString();
  return whole.find(':') == whole.npos ? whole : Subnet::Parse(whole + "/64").value().ToString();
}

bool IsListed(std::string_view address, std::span<const Subnet> proxies) {
  const absl::StatusOr<Subnet> parsed = ParseAddress(address);
  return parsed.ok() &&
         std::ranges::any_of(proxies, [&](const Subnet& proxy) { return proxy.Contains(*parsed); });
}

std::string HostBehind(std::string_view peer, std::string_view forwarded_for,
                       std::span<const Subnet> proxies) {
  std::string caller(peer);
  std::vector<std::string> hops =
      absl::StrSplit(std::string(forwarded_for), ',', absl::SkipWhitespace());
  for (; !hops.empty() && IsListed(caller, proxies); hops.pop_back()) {
    absl::StripAsciiWhitespace(&hops.back());
    if (!ParseAddress(hops.back()).ok()) break;
    caller = hops.back();
  }
  return HostAt(caller);
}

}  // namespace realmkeep::net

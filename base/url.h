#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace realmkeep {

// The address of a site, such as "https://example.com/realm".
struct Url {
  // Nothing unless it is http or https, and has no user, query or fragment.
  static std::optional<Url> Parse(std::string_view text);

  // As "host:port", with the scheme's usual port if it has none.
  std::string address() const;
  // Without a slash at its end.
  std::string ToString() const;

  bool has_tls = false;
  // In brackets if it is IPv6.
  std::string host;
  // Empty, or a number from 1 to 65535.
  std::string port;
  // Empty, or with a slash at its start and none at its end.
  std::string path;
};

}  // namespace realmkeep

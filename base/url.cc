#include "base/url.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cstdint>

namespace realmkeep {
namespace {

bool IsMadeOf(std::string_view text, std::string_view marks) {
  return std::ranges::all_of(text, [&](char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') ||
           marks.find(c) != marks.npos;
  });
}

}  // namespace

std::optional<Url> Url::Parse(std::string_view text) {
  Url url{.has_tls = text.starts_with("https://")};
  if (!url.has_tls && !text.starts_with("http://")) return std::nullopt;
  text.remove_prefix(text.find("//") + 2);
  while (text.ends_with('/')) text.remove_suffix(1);
  std::string_view host = text.substr(0, text.find('/'));
  url.path = text.substr(host.size());
  if (const size_t colon = host.rfind(':'); colon != host.npos && !host.ends_with(']')) {
    url.port = host.substr(colon + 1);
    host = host.substr(0, colon);
    uint16_t number = 0;
    const char* const end = url.port.data() + url.port.size();
    if (std::from_chars(url.port.data(), end, number).ptr != end || number == 0)
      return std::nullopt;
  }
  url.host = host;
  const bool is_v6 = host.size() > 2 && host.starts_with('[') && host.ends_with(']');
  const bool is_host = is_v6 ? IsMadeOf(host.substr(1, host.size() - 2), ":.")
                             : !host.empty() && IsMadeOf(host, "-._");
  return is_host && IsMadeOf(url.path, "/-._~%") ? std::optional(url) : std::nullopt;
}

std::string Url::address() const {
  return fmt::format("{}:{}", host, !port.empty() ? port : has_tls ? "443" : "80");
}

std::string Url::ToString() const {
  return fmt::format("{}://{}{}{}{}", has_tls ? "https" : "http", host, port.empty() ? "" : ":",
                     port, path);
}

}  // namespace realmkeep

#pragma once

#include <absl/status/statusor.h>

#include <array>
#include <compare>
#include <cstdint>
#include <string>
#include <string_view>

namespace realmkeep {

// An IP address, or a range of them.
class Subnet {
 public:
  // "192.0.2.7", "192.0.2.0/24", "2001:db8::1" or "2001:db8::/64".
  static absl::StatusOr<Subnet> Parse(std::string_view text);

  // The shortest text that Parse reads as this.
  std::string ToString() const;

  bool Contains(const Subnet& other) const;

  auto operator<=>(const Subnet&) const = default;

 private:
  // An IPv4 address is held as the IPv6 address that stands for it. Bits past the prefix are 0.
  using Bytes = std::array<uint8_t, 16>;

  Subnet(Bytes bytes, int prefix_bits);

  Bytes bytes_;
  int prefix_bits_;
};

}  // namespace realmkeep

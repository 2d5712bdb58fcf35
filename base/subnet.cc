#include "base/subnet.h"

#include <absl/strings/numbers.h>
#include <arpa/inet.h>

#include <algorithm>

#include "base/status.h"
#include "base/text.h"

namespace realmkeep {
namespace {

constexpr int kBits = 128;
constexpr int kBitsBeforeV4 = 96;
constexpr std::array<uint8_t, 16> kAnyV4{0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0xff, 0xff};

}  // namespace

Subnet::Subnet(Bytes bytes, int prefix_bits) : bytes_(bytes), prefix_bits_(prefix_bits) {
  for (uint8_t& byte : bytes_) {
    byte &= 0xff00 >> std::clamp(prefix_bits, 0, 8);
    prefix_bits -= 8;
  }
}

absl::StatusOr<Subnet> Subnet::Parse(std::string_view text) {
  const size_t slash = text.find('/');
  const std::string address(text.substr(0, slash));
  const bool is_v4 = address.find(':') == address.npos;
  const int skipped = is_v4 ? kBitsBeforeV4 : 0;
  Bytes bytes = kAnyV4;
  int bits = kBits - skipped;
  if (address.find('\0') != address.npos ||
      inet_pton(is_v4 ? AF_INET : AF_INET6, address.c_str(), &bytes[skipped / 8]) != 1 ||
      (slash != text.npos && !absl::SimpleAtoi(std::string(text.substr(slash + 1)), &bits)) ||
      bits < 0 || bits > kBits - skipped) {
    return Invalid("\"{}\" is no IP address or range; write one like 192.0.2.7 or 192.0.2.0/24",
                   Printable(text));
  }
  return Subnet(bytes, skipped + bits);
}

std::string Subnet::ToString() const {
  const bool is_v4 = Subnet(kAnyV4, kBitsBeforeV4).Contains(*this);
  const int skipped = is_v4 ? kBitsBeforeV4 : 0;
  char address[INET6_ADDRSTRLEN];
  inet_ntop(is_v4 ? AF_INET : AF_INET6, &bytes_[skipped / 8], address, sizeof address);
  return prefix_bits_ == kBits ? address : fmt::format("{}/{}", address, prefix_bits_ - skipped);
}

bool Subnet::Contains(const Subnet& other) const {
  return other.prefix_bits_ >= prefix_bits_ && Subnet(other.bytes_, prefix_bits_) == *this;
}

}  // namespace realmkeep

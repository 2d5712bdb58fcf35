#pragma once

// An id as the protocol sends it: the 16 bytes of the UUID, in the order in which it is written.

#include <string>
#include <string_view>

#include "base/ids.h"

namespace realmkeep {

inline std::string IdToBytes(ObjectId id) {
  std::string bytes;
  bytes.reserve(16);
  for (const uint64_t half : {id.high, id.low}) {
    for (int shift = 56; shift >= 0; shift -= 8) bytes += static_cast<char>(half >> shift);
  }
  return bytes;
}

// Nil unless there are 16.
inline ObjectId IdFromBytes(std::string_view bytes) {
  ObjectId id;
  for (size_t i = 0; bytes.size() == 16 && i < 16; ++i) {
    uint64_t& half = i < 8 ? id.high : id.low;
    half = half << 8 | static_cast<unsigned char>(bytes[i]);
  }
  return id;
}

}  // namespace realmkeep

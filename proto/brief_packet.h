#pragma once

// What the writer and the readers of docs/brief-packets.md must agree on.

#include <cstddef>
#include <cstdint>

namespace realmkeep::brief {

enum Entry : uint8_t { kEnd, kMoved, kShown, kRemoved };
inline constexpr int kEntryBits = 2;

// A look is the start of an id, and then the serialized properties of a Ghost.
inline constexpr int kLookBits = 8;
inline constexpr size_t kLooks = size_t{1} << kLookBits;
inline constexpr size_t kMostLookBytes = 512;
inline constexpr size_t kIdBytesInLook = 10;
inline constexpr int kSerialBits = 8 * (16 - kIdBytesInLook);

// The order of each number's code.
inline constexpr int kSceneOrder = 1;
inline constexpr int kCounterOrder = 6;
inline constexpr int kCoordinateOrder = 7;
inline constexpr int kLevelOrder = 0;
inline constexpr int kIndexOrder = 3;
inline constexpr int kOffsetOrder = 2;
inline constexpr int kSerialOrder = 10;
inline constexpr int kSizeOrder = 4;
inline constexpr int kGapOrder = 0;
inline constexpr int kGroundOrder = 1;

}  // namespace realmkeep::brief

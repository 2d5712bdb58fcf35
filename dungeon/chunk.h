#pragma once

// The grid is sparse: it is kept in chunks of 8 by 8 cells on one level, found by a hash table.
// That size lets one word hold any set of a chunk's cells.

#include <cstddef>
#include <cstdint>

#include "base/limits.h"
#include "base/position.h"

namespace realmkeep {

inline constexpr int kChunkShift = 3;
inline constexpr int kChunkSide = 1 << kChunkShift;

// Keys order chunks by level, then from north to south, then from west to east.
using ChunkKey = uint64_t;

// `x` and `y` count chunks.
constexpr ChunkKey ChunkKeyOf(int32_t x, int32_t y, int32_t z) {
  constexpr int32_t kBias = 1 << 23;
  constexpr int32_t kLevelBias = 1 << 15;
  static_assert((limits::kMaxCoordinate + limits::kMaxEventRangeCells) / kChunkSide < kBias - 1);
  static_assert(limits::kMaxLevel < kLevelBias);
  return static_cast<uint64_t>(z + kLevelBias) << 48 | static_cast<uint64_t>(y + kBias) << 24 |
         static_cast<uint64_t>(x + kBias);
}

constexpr ChunkKey ChunkOf(Position at) {
  return ChunkKeyOf(at.x >> kChunkShift, at.y >> kChunkShift, at.z);
}

// A cell's index in its chunk, row by row.
constexpr uint8_t CellInChunk(Position at) {
  return (at.y & (kChunkSide - 1)) << kChunkShift | (at.x & (kChunkSide - 1));
}

struct ChunkHash {
  size_t operator()(ChunkKey key) const {
    const __uint128_t product = static_cast<__uint128_t>(key) * 0x9E3779B97F4A7C15;
    return static_cast<size_t>(product >> 64) ^ static_cast<size_t>(product);
  }
};

}  // namespace realmkeep

#pragma once

// The grid is sparse: it is kept in chunks of 8 by 8 cells on one level, found by a hash table.
// That size lets one word hold any set of a chunk's cells.

#include <cstdint>

#include "base/limits.h"
#include "base/position.h"

namespace realmkeep {

inline constexpr int kChunkShift = 3;
inline constexpr int kChunkSide = 1 << kChunkShift;
inline constexpr int kChunkCells = kChunkSide * kChunkSide;

// Keys order chunks by level, then from north to south, then from west to east.
using ChunkKey = uint64_t;

// Added to a key, gives that of the next chunk to the south; 1 gives the next to the east.
inline constexpr ChunkKey kChunkSouth = 1 << 24;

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

// Some of a chunk's cells: a bit for each, by CellInChunk.
using CellSet = uint64_t;
inline constexpr CellSet kAllCells = ~CellSet{0};

constexpr CellSet CellOf(Position at) { return CellSet{1} << CellInChunk(at); }

// The rows or columns of a chunk on one side of a coordinate that lies in it, that one included.
constexpr CellSet RowsFrom(int32_t y) { return kAllCells << 8 * (y & 7); }
constexpr CellSet RowsUpTo(int32_t y) { return kAllCells >> 8 * (~y & 7); }
constexpr CellSet ColumnsFrom(int32_t x) { return (0xFF << (x & 7) & 0xFF) * (kAllCells / 0xFF); }
constexpr CellSet ColumnsUpTo(int32_t x) { return (0xFF >> (~x & 7)) * (kAllCells / 0xFF); }

}  // namespace realmkeep

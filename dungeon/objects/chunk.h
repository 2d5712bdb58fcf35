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

constexpr ChunkKey ChunkOf(Position at) {
  constexpr int32_t kBias = kChunkSide << 23;
  constexpr int32_t kLevelBias = 1 << 15;
  static_assert(limits::kMaxCoordinate + limits::kMaxEventRangeCells < kBias - kChunkSide);
  static_assert(limits::kMaxLevel < kLevelBias);
  const uint64_t x = static_cast<uint32_t>(at.x + kBias) >> kChunkShift;
  const uint64_t y = static_cast<uint32_t>(at.y + kBias) >> kChunkShift;
  return static_cast<uint64_t>(at.z + kLevelBias) << 48 | y << 24 | x;
}

constexpr bool AreInOneChunk(Position a, Position b) {
  return (((a.x ^ b.x) | (a.y ^ b.y)) >> kChunkShift | (a.z ^ b.z)) == 0;
}

// A cell's index in its chunk, row by row.
constexpr uint32_t CellInChunk(Position at) {
  return (at.y & (kChunkSide - 1)) << kChunkShift | (at.x & (kChunkSide - 1));
}

// Some of a chunk's cells: a bit for each, by CellInChunk.
using CellSet = uint64_t;
inline constexpr CellSet kAllCells = ~CellSet{0};

constexpr CellSet CellOf(Position at) { return CellSet{1} << CellInChunk(at); }

// The rows or columns of a chunk on one side of a coordinate that lies in it, that one included.
constexpr CellSet RowsFrom(int32_t y) { return kAllCells << 8 * (y & 7); }
constexpr CellSet RowsUpTo(int32_t y) { return kAllCells >> 8 * (~y & 7); }
constexpr CellSet ColumnsFrom(int32_t x) {
  constexpr CellSet kFirstColumn = kAllCells / 0xFF;
  return ~((kFirstColumn << (x & 7)) - kFirstColumn);
}
constexpr CellSet ColumnsUpTo(int32_t x) {
  constexpr CellSet kFirstColumn = kAllCells / 0xFF;
  return (2 * kFirstColumn << (x & 7)) - kFirstColumn;
}

// A move from one cell to another, as each map of cells needs it.
struct Stride {
  Stride(const Position& from, const Position& to)
      : from(from), to(to), chunk(AreInOneChunk(from, to) ? ChunkOf(to) : 0) {}

  const Position from;
  const Position to;
  // 0 unless both are in it.
  const ChunkKey chunk;
  const uint32_t from_index = CellInChunk(from);
  const uint32_t to_index = CellInChunk(to);
};

}  // namespace realmkeep

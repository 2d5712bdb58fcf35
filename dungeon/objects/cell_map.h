#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

#include "dungeon/objects/chunk.h"

namespace realmkeep {

// A number for some cells of the grid. Only chunks that have any take up memory.
//
// Every move looks up about ten chunks, so the table that finds them is a bare one with linear
// probing: a general one takes five times the instructions.
class CellMap {
 public:
  using Value = uint32_t;

  bool empty() const { return chunk_count_ == 0; }

  // Null if the cell has none. It stays valid until that cell is erased.
  Value* Find(const Position& at) const {
    if (empty()) return nullptr;
    const Chunk& chunk = chunks_[IndexOf(ChunkOf(at))];
    return (chunk.cells & CellOf(at)) != 0 ? &(*chunk.values)[CellInChunk(at)] : nullptr;
  }

  // Gives the cell `value` and returns null, or else returns the one that it has already.
  Value* Insert(const Position& at, Value value) {
    const ChunkKey key = ChunkOf(at);
    Chunk* chunk = empty() ? nullptr : &chunks_[IndexOf(key)];
    if (chunk == nullptr || chunk->key != key) chunk = &AddChunk(key);
    Value& entry = (*chunk->values)[CellInChunk(at)];
    if ((chunk->cells & CellOf(at)) != 0) return &entry;
    chunk->cells |= CellOf(at);
    entry = value;
    return nullptr;
  }

  // The cell must have a value.
  void Erase(const Position& at) {
    const size_t index = IndexOf(ChunkOf(at));
    chunks_[index].cells &= ~CellOf(at);
    if (chunks_[index].cells == 0) RemoveChunk(index);
  }

  // The usual step, at the cost of one look-up: it moves a cell's value to an empty cell in the
  // same chunk. For any other it does nothing, and is false.
  bool Shift(const Stride& stride) {
    if (stride.chunk == 0) return false;
    Chunk& chunk = chunks_[IndexOf(stride.chunk)];
    if ((chunk.cells >> stride.to_index & 1) != 0) return false;
    chunk.cells ^= CellSet{1} << stride.from_index | CellSet{1} << stride.to_index;
    (*chunk.values)[stride.to_index] = (*chunk.values)[stride.from_index];
    return true;
  }

  // Writes the values of `cells` to `out`, row by row, and returns their end. The map may not be
  // empty.
  template <class Out>
  Out* Collect(ChunkKey key, CellSet cells, Out* out) const {
    const Chunk& chunk = chunks_[IndexOf(key)];
    for (cells &= chunk.cells; cells != 0; cells &= cells - 1)
      *out++ = Out((*chunk.values)[static_cast<uint32_t>(std::countr_zero(cells))]);
    return out;
  }

  // Starts to fetch what using these cells will touch. Neither they nor the map may be empty.
  void Prefetch(ChunkKey key, CellSet cells) const {
    const Chunk& chunk = chunks_[HomeOf(key)];
    if (chunk.key != key) return;
    const Value* const values = chunk.values->data();
    const int first = std::countr_zero(cells), last = 63 - std::countl_zero(cells);
    __builtin_prefetch(values + first);
    __builtin_prefetch(values + (first + last) / 2);
    __builtin_prefetch(values + last);
    // Or g++ finds that the caller has no effect, and drops it.
    asm volatile("");
  }

 private:
  struct Chunk {
    // No chunk has the key 0.
    ChunkKey key = 0;
    CellSet cells = 0;
    std::unique_ptr<std::array<Value, kChunkCells>> values;
  };

  // Fibonacci hashing in two dimensions: x and y meet the first two inverse powers of the plastic
  // number, so the chunks of a rectangle seldom collide.
  size_t HomeOf(ChunkKey key) const { return key * 0xC13FA9'91E10D'9E37 >> shift_; }
  size_t After(size_t index) const { return (index + 1) & (chunks_.size() - 1); }

  // Where the chunk is, or else would go.
  size_t IndexOf(ChunkKey key) const {
    size_t index = HomeOf(key);
    while (chunks_[index].key != key && chunks_[index].key != 0) [[unlikely]] {
      index = After(index);
    }
    return index;
  }

  [[gnu::noinline]] Chunk& AddChunk(ChunkKey key) {
    if (2 * ++chunk_count_ > chunks_.size()) {
      std::vector<Chunk> old(std::max<size_t>(2 * chunks_.size(), 2));
      chunks_.swap(old);
      shift_ = 64 - std::countr_zero(chunks_.size());
      for (Chunk& chunk : old) {
        if (chunk.key != 0) chunks_[IndexOf(chunk.key)] = std::move(chunk);
      }
    }
    return chunks_[IndexOf(key)] = {key, 0, std::make_unique<std::array<Value, kChunkCells>>()};
  }

  // Closes the hole with any later chunk that probed past it.
  [[gnu::noinline]] void RemoveChunk(size_t hole) {
    --chunk_count_;
    chunks_[hole] = {};
    for (size_t index = After(hole); chunks_[index].key != 0; index = After(index)) {
      const size_t place = IndexOf(chunks_[index].key);
      if (place != index) chunks_[place] = std::exchange(chunks_[index], {});
    }
  }

  // A power of two, and at most half full.
  std::vector<Chunk> chunks_;
  int shift_ = 0;
  uint32_t chunk_count_ = 0;
};

}  // namespace realmkeep

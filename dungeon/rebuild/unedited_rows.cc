#include "dungeon/rebuild/unedited_rows.h"

#include <algorithm>
#include <string>
#include <utility>

#include "dungeon/save/build_record.h"
#include "proto/serialized.h"

namespace realmkeep::rebuild {
namespace {

Position CellOfRow(const proto::Build& build, int row) {
  return {build.x(row), build.y(row), build.z(row)};
}

// A number for each spec, which is the same for those that are equal.
std::vector<size_t> NumberSpecs(const proto::Build& build,
                                absl::flat_hash_map<std::string, size_t>& known) {
  std::vector<size_t> numbers;
  for (const proto::Build::Spec& spec : build.specs())
    numbers.push_back(known.try_emplace(Serialized(spec), known.size()).first->second);
  return numbers;
}

}  // namespace

UneditedRows::UneditedRows(DungeonId dungeon, const proto::Build& built, const proto::Build& wanted,
                           bool finds_any)
    : dungeon_(dungeon),
      built_(built),
      is_unedited_(built.spec_size()),
      twins_(wanted.spec_size(), kNone) {
  if (!finds_any) return;
  ListBuilt();
  Compare(wanted);
  for (auto& [key, chunk] : chunks_) {
    chunk.is_edited |= chunk.expected != kNone;
    for (int row = chunk.first; !chunk.is_edited && row != kNone; row = next_in_chunk_[row]) {
      is_unedited_[row] = true;
      object_count_ += births_[row + 1] - births_[row];
    }
  }
  for (int& twin : twins_) {
    if (twin != kNone && !is_unedited_[twin]) twin = kNone;
  }
}

void UneditedRows::ListBuilt() {
  births_.reserve(built_.spec_size() + 1);
  births_.push_back(0);
  for (const uint32_t spec : built_.spec())
    births_.push_back(births_.back() + built_.specs(static_cast<int>(spec)).objects_size());

  next_in_chunk_.resize(built_.spec_size());
  const auto boots = built_.birth_boot().begin();
  for (int row = built_.spec_size(); row-- > 0;) {
    Chunk& chunk = chunks_[ChunkOf(CellOfRow(built_, row))];
    next_in_chunk_[row] = chunk.first;
    chunk.first = chunk.expected = row;
    // What was left out may be made now.
    chunk.is_edited |= births_[row + 1] > built_.birth_boot_size() ||
                       std::count(boots + births_[row], boots + births_[row + 1], 0U) > 0;
  }
}

void UneditedRows::Compare(const proto::Build& wanted) {
  absl::flat_hash_map<std::string, size_t> known;
  const std::vector<size_t> before = NumberSpecs(built_, known), now = NumberSpecs(wanted, known);
  for (int row = 0; row < wanted.spec_size(); ++row) {
    const Position cell = CellOfRow(wanted, row);
    Chunk& chunk = chunks_[ChunkOf(cell)];
    const int twin = chunk.expected;
    chunk.is_edited |= twin == kNone || CellOfRow(built_, twin) != cell ||
                       before[built_.spec(twin)] != now[wanted.spec(row)];
    if (!chunk.is_edited) twins_[row] = std::exchange(chunk.expected, next_in_chunk_[twin]);
  }
}

bool UneditedRows::Places(ObjectId id, Position cell) const {
  const auto chunk = chunks_.find(ChunkOf(cell));
  if (chunk == chunks_.end() || chunk->second.is_edited) return false;
  for (int row = chunk->second.first; row != kNone; row = next_in_chunk_[row]) {
    if (CellOfRow(built_, row) != cell) continue;
    const proto::Object& root = built_.specs(static_cast<int>(built_.spec(row))).objects(0);
    if (IdAtBirth(dungeon_, built_, births_[row], root) == id) return true;
  }
  return false;
}

}  // namespace realmkeep::rebuild

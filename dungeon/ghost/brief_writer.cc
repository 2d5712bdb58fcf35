#include "dungeon/ghost/brief_writer.h"

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <utility>

#include "proto/brief_packet.h"
#include "proto/id_bytes.h"

namespace realmkeep::ghost {
namespace {

// For the budget, which need not be exact.
constexpr size_t kRemovalBytes = 2;
constexpr size_t kMoveBytes = 4;
constexpr size_t kWholeBytes = 8;

}  // namespace

size_t BriefWriter::AddRemoval(uint32_t index, size_t room) {
  if (kRemovalBytes > room) return 0;
  BeginEntry(brief::kRemoved, index);
  return kRemovalBytes;
}

size_t BriefWriter::AddGhost(const GhostUpdate& update, size_t room) {
  if (!update.cell || update.cell->z != eye_.z ||
      brief::kIdBytesInLook + update.properties.size() > brief::kMostLookBytes) {
    return PacketWriter::AddGhost(update, room);
  }
  return update.id ? AddWhole(update, room) : AddMove(update, room);
}

size_t BriefWriter::AddMove(const GhostUpdate& update, size_t room) {
  if (kMoveBytes > room) return 0;
  size_t bytes = 0;
  if (!update.properties.empty()) {
    bytes = PacketWriter::AddGhost({.index = update.index, .properties = update.properties},
                                   room - kMoveBytes);
    if (bytes == 0) return 0;
  }
  BeginEntry(brief::kMoved, update.index);
  WriteOffset(*update.cell);
  return kMoveBytes + bytes;
}

size_t BriefWriter::AddWhole(const GhostUpdate& update, size_t room) {
  std::string look = IdToBytes(update.id);
  look.replace(brief::kIdBytesInLook, look.npos, update.properties);
  const bool is_known = looks_.Knows(look, packet_);
  const auto [base, head, tail] = is_known ? Looks::Definition() : looks_.Plan(look, packet_);
  const std::string_view middle =
      is_known ? "" : std::string_view(look).substr(head, look.size() - head - tail);
  if (kWholeBytes + middle.size() > room) return 0;

  BeginEntry(brief::kShown, update.index);
  WriteOffset(*update.cell);
  entries_.Number(update.id.low & ((uint64_t{1} << brief::kSerialBits) - 1), brief::kSerialOrder);
  const uint32_t number = is_known ? looks_.NumberOf(look) : looks_.Define(look, packet_);
  entries_.Bits(number, brief::kLookBits);
  entries_.Flag(!is_known);
  if (is_known) return kWholeBytes;

  defined_.push_back(number);
  entries_.Bits(base, brief::kLookBits);
  for (const size_t size : {head, tail, middle.size()}) entries_.Number(size, brief::kSizeOrder);
  entries_.Bytes(middle);
  return kWholeBytes + middle.size();
}

void BriefWriter::BeginEntry(int kind, uint32_t index) {
  entries_.Bits(kind, brief::kEntryBits);
  entries_.Number(index, brief::kIndexOrder);
}

void BriefWriter::WriteOffset(Position cell) {
  entries_.Signed(cell.x - eye_.x, brief::kOffsetOrder);
  entries_.Signed(cell.y - eye_.y, brief::kOffsetOrder);
}

size_t BriefWriter::AddTerrain(const Plot& plot, CellSet cells, size_t room) {
  const size_t bytes = std::popcount(cells);
  if (bytes > room) return 0;
  lean_ += std::popcount(cells & cells >> kChunkSide) - std::popcount(cells & cells >> 1);
  for (; cells != 0; cells &= cells - 1) {
    const int index = std::countr_zero(cells);
    tiles_.push_back({plot.corner.x + index % kChunkSide - eye_.x,
                      plot.corner.y + index / kChunkSide - eye_.y, plot.grounds[index]});
  }
  return bytes;
}

// A step brings a row or a column into view. Taken in that direction, most cells need two bits.
void BriefWriter::WriteTerrain(wire::BitWriter& out) {
  out.Number(tiles_.size(), brief::kSizeOrder);
  if (tiles_.empty()) return;
  const bool by_columns = lean_ > 0;
  int reach = 0;
  for (const Tile& tile : tiles_)
    reach = std::max({reach, std::abs(tile.east), std::abs(tile.south)});
  out.Flag(by_columns);
  out.Number(reach, brief::kSizeOrder);

  const auto place_of = [&](const Tile& tile) {
    const int line = by_columns ? tile.east : tile.south;
    return (line + reach) * (2 * reach + 1) + (by_columns ? tile.south : tile.east) + reach;
  };
  std::ranges::sort(tiles_, {}, place_of);
  int next = 0;
  uint32_t ground = 0;
  for (const Tile& tile : tiles_) {
    out.Number(place_of(tile) - std::exchange(next, place_of(tile) + 1), brief::kGapOrder);
    out.Flag(tile.ground != ground);
    if (tile.ground != ground) out.Number(ground = tile.ground, brief::kGroundOrder);
  }
}

std::string BriefWriter::Finish(const Header& header) {
  wire::BitWriter out;
  out.Number(header.scene, brief::kSceneOrder);
  out.Number(header.number, brief::kCounterOrder);
  out.Number(header.answered, brief::kCounterOrder);
  out.Flag(header.more);
  out.Flag(header.wants_ack);
  const bool has_view = !entries_.empty() || !tiles_.empty();
  out.Flag(has_view);
  if (has_view) {
    out.Signed(eye_.x, brief::kCoordinateOrder);
    out.Signed(eye_.y, brief::kCoordinateOrder);
    out.Signed(eye_.z, brief::kLevelOrder);
    out.Append(entries_);
    out.Bits(brief::kEnd, brief::kEntryBits);
    WriteTerrain(out);
  }
  return wire::BytesField(protocol::ServerMessage::kBriefPacketFieldNumber,
                          std::move(out).Finish() + fields());
}

}  // namespace realmkeep::ghost

#include "client/brief_reader.h"

#include <map>
#include <utility>

#include "base/limits.h"

namespace realmkeep::client {
namespace {

int32_t ReadCoordinate(wire::BitReader& in, int order) {
  const int64_t number = in.Signed(order);
  if (number < -limits::kMaxCoordinate || number > limits::kMaxCoordinate) in.Fail();
  return in.failed() ? 0 : static_cast<int32_t>(number);
}

void SetCell(Position at, proto::Value::Cell& cell) {
  cell.set_x(at.x);
  cell.set_y(at.y);
  if (at.z != 0) cell.set_z(at.z);
}

void ReadTerrain(wire::BitReader& in, Position eye, protocol::Packet& packet) {
  uint64_t count = in.Number(brief::kSizeOrder);
  if (count == 0) return;
  const bool by_columns = in.Flag();
  const uint64_t reach = in.Number(brief::kSizeOrder), side = 2 * reach + 1;
  if (reach > limits::kMaxCoordinate) return in.Fail();

  // By corner, and then by the cell's bit.
  std::map<Position, std::map<int, uint32_t>> chunks;
  uint32_t ground = 0;
  for (uint64_t place = 0; count > 0 && !in.failed(); --count, ++place) {
    place += in.Number(brief::kGapOrder);
    if (place / side >= side) return in.Fail();
    if (in.Flag()) ground = in.Number(brief::kGroundOrder);
    const auto line = static_cast<int32_t>(place / side - reach);
    const auto along = static_cast<int32_t>(place % side - reach);
    const Position at = eye + (by_columns ? Position{line, along} : Position{along, line});
    chunks[{at.x & ~7, at.y & ~7, at.z}][(at.y & 7) * 8 + (at.x & 7)] = ground;
  }
  for (const auto& [corner, grounds] : chunks) {
    protocol::Chunk& chunk = *packet.add_chunks();
    SetCell(corner, *chunk.mutable_corner());
    for (const auto& [bit, number] : grounds) {
      chunk.set_cells(chunk.cells() | uint64_t{1} << bit);
      chunk.add_grounds(number);
    }
  }
}

}  // namespace

std::optional<protocol::Packet> BriefReader::Expand(std::string_view bytes,
                                                    const protocol::Ack& applied) {
  wire::BitReader in(bytes);
  protocol::Packet packet;
  packet.set_scene(in.Number(brief::kSceneOrder));
  packet.set_number(in.Number(brief::kCounterOrder));
  packet.set_answered(in.Number(brief::kCounterOrder));
  packet.set_more(in.Flag());
  packet.set_wants_ack(in.Flag());
  if (in.failed()) return std::nullopt;
  if (std::pair(packet.scene(), packet.number()) <= std::pair(applied.scene(), applied.latest()))
    return packet;

  if (in.Flag()) {
    const Position eye{ReadCoordinate(in, brief::kCoordinateOrder),
                       ReadCoordinate(in, brief::kCoordinateOrder),
                       ReadCoordinate(in, brief::kLevelOrder)};
    ReadEntries(in, eye, packet);
    ReadTerrain(in, eye, packet);
  }
  if (in.failed() || !packet.MergeFromString(std::string(in.rest()))) return std::nullopt;
  return packet;
}

void BriefReader::ReadEntries(wire::BitReader& in, Position eye, protocol::Packet& packet) {
  for (uint64_t kind = 0; (kind = in.Bits(brief::kEntryBits)) != brief::kEnd;) {
    const uint32_t index = in.Number(brief::kIndexOrder);
    if (kind == brief::kRemoved) {
      packet.add_removed(index);
      continue;
    }
    protocol::Ghost& ghost = *packet.add_ghosts();
    ghost.set_index(index);
    const Position offset{ReadCoordinate(in, brief::kOffsetOrder),
                          ReadCoordinate(in, brief::kOffsetOrder)};
    SetCell(eye + offset, *ghost.mutable_cell());
    if (kind == brief::kShown) ReadLook(in, ghost);
  }
}

void BriefReader::ReadLook(wire::BitReader& in, protocol::Ghost& ghost) {
  const uint64_t serial = in.Number(brief::kSerialOrder);
  std::string& look = looks_[in.Bits(brief::kLookBits)];
  if (in.Flag()) {
    const std::string& base = looks_[in.Bits(brief::kLookBits)];
    const uint64_t head = in.Number(brief::kSizeOrder), tail = in.Number(brief::kSizeOrder);
    uint64_t middle = in.Number(brief::kSizeOrder);
    if (head + tail > base.size() || head + tail + middle > brief::kMostLookBytes) return in.Fail();
    std::string defined = base.substr(0, head);
    for (; middle > 0; --middle) defined += static_cast<char>(in.Bits(8));
    look = defined + base.substr(base.size() - tail);
  }
  if (look.size() < brief::kIdBytesInLook ||
      !ghost.MergeFromString(look.substr(brief::kIdBytesInLook))) {
    return in.Fail();
  }
  std::string& id = *ghost.mutable_id() = look.substr(0, brief::kIdBytesInLook);
  for (int shift = brief::kSerialBits - 8; shift >= 0; shift -= 8)
    id += static_cast<char>(serial >> shift);
}

}  // namespace realmkeep::client

#include "dungeon/ghost/packet_writer.h"

#include <bit>

#include "proto/id_bytes.h"
#include "proto/serialized.h"
#include "proto/wire.h"

namespace realmkeep::ghost {
namespace {

using protocol::Packet;

void AppendCell(int field, Position cell, std::string& out) {
  using Cell = proto::Value::Cell;
  std::string bytes;
  wire::AppendOptionalField(Cell::kXFieldNumber, wire::ZigZag(cell.x), bytes);
  wire::AppendOptionalField(Cell::kYFieldNumber, wire::ZigZag(cell.y), bytes);
  wire::AppendNumberField(Cell::kZFieldNumber, wire::ZigZag(cell.z), bytes);
  wire::AppendBytesField(field, bytes, out);
}

}  // namespace

size_t PacketWriter::AddRemoval(uint32_t index, size_t room) {
  if (kFramingBytes > room) return 0;
  wire::AppendVarint(index, removed_);
  return kFramingBytes;
}

size_t PacketWriter::AddGhost(const GhostUpdate& update, size_t room) {
  using Fields = protocol::Ghost;
  entry_.clear();
  wire::AppendNumberField(Fields::kIndexFieldNumber, update.index, entry_);
  if (update.id) wire::AppendBytesField(Fields::kIdFieldNumber, IdToBytes(update.id), entry_);
  if (update.cell) AppendCell(Fields::kCellFieldNumber, *update.cell, entry_);
  if (update.inside) wire::AppendOptionalField(Fields::kInsideFieldNumber, *update.inside, entry_);
  entry_ += update.properties;
  return AddEntry(Packet::kGhostsFieldNumber, room);
}

size_t PacketWriter::AddTerrain(const Plot& plot, CellSet cells, size_t room) {
  std::string grounds;
  for (CellSet left = cells; left != 0; left &= left - 1)
    wire::AppendVarint(plot.grounds[std::countr_zero(left)], grounds);
  entry_.clear();
  AppendCell(protocol::Chunk::kCornerFieldNumber, plot.corner, entry_);
  wire::AppendFixed64Field(protocol::Chunk::kCellsFieldNumber, cells, entry_);
  wire::AppendBytesField(protocol::Chunk::kGroundsFieldNumber, grounds, entry_);
  return AddEntry(Packet::kChunksFieldNumber, room);
}

size_t PacketWriter::AddEntry(int number, size_t room) {
  if (entry_.size() + kFramingBytes > room) return 0;
  wire::AppendBytesField(number, entry_, fields_);
  return entry_.size() + kFramingBytes;
}

void PacketWriter::AddField(int number, const Message& message) {
  wire::AppendBytesField(number, Serialized(message), fields_);
}

std::string PacketWriter::Finish(const Header& header) {
  std::string& packet = entry_;
  packet.clear();
  wire::AppendNumberField(Packet::kSceneFieldNumber, header.scene, packet);
  wire::AppendNumberField(Packet::kNumberFieldNumber, header.number, packet);
  wire::AppendNumberField(Packet::kAnsweredFieldNumber, header.answered, packet);
  if (!removed_.empty()) wire::AppendBytesField(Packet::kRemovedFieldNumber, removed_, packet);
  packet += fields_;
  wire::AppendNumberField(Packet::kMoreFieldNumber, header.more ? 1 : 0, packet);
  wire::AppendNumberField(Packet::kWantsAckFieldNumber, header.wants_ack ? 1 : 0, packet);
  return wire::BytesField(protocol::ServerMessage::kPacketFieldNumber, packet);
}

}  // namespace realmkeep::ghost

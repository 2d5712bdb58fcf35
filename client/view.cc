#include "client/view.h"

#include <algorithm>
#include <bit>

#include "proto/id_bytes.h"

namespace realmkeep::client {
namespace {

Position PositionOf(const proto::Value::Cell& cell) { return {cell.x(), cell.y(), cell.z()}; }

}  // namespace

bool View::Apply(const protocol::Packet& packet) {
  if (std::pair(packet.scene(), packet.number()) <= std::pair(ack_.scene(), ack_.latest()))
    return false;
  if (packet.scene() != ack_.scene()) {
    ack_.Clear();
    ack_.set_scene(packet.scene());
    ghosts_.clear();
    grounds_.clear();
    chunks_.clear();
  }
  const uint32_t gap = packet.number() - ack_.latest();
  const uint64_t applied = uint64_t{ack_.before()} << 1 | (ack_.latest() != 0 ? 1 : 0);
  ack_.set_before(gap >= 1 && gap <= 32 ? static_cast<uint32_t>(applied << (gap - 1)) : 0);
  ack_.set_latest(packet.number());

  answered_ = packet.answered();
  if (packet.has_setting()) setting_ = packet.setting();
  for (const uint32_t index : packet.removed()) Remove(index);
  for (const protocol::Ghost& update : packet.ghosts()) Update(update);
  for (const protocol::Ground& ground : packet.grounds()) grounds_[ground.number()] = ground;
  for (const protocol::Chunk& chunk : packet.chunks()) Lay(chunk);
  return true;
}

void View::Update(const protocol::Ghost& update) {
  if (!update.id().empty()) return void(ghosts_[update.index()] = update);
  // If the packet that made it was lost, it will come again, whole.
  const auto found = ghosts_.find(update.index());
  if (found == ghosts_.end()) return;
  protocol::Ghost& ghost = found->second;
  if (update.has_cell()) *ghost.mutable_cell() = update.cell();
  if (update.has_inside()) ghost.set_inside(update.inside());
  for (const protocol::Property& property : update.properties()) {
    Properties& all = *ghost.mutable_properties();
    const auto old = std::find_if(
        all.begin(), all.end(), [&](const auto& other) { return other.type() == property.type(); });
    (old != all.end() ? *old : *all.Add()) = property;
  }
}

void View::Remove(uint32_t index) {
  if (ghosts_.erase(index) == 0) return;
  for (auto& [other, ghost] : ghosts_) {
    if (ghost.inside() == index) ghost.clear_place();
  }
}

void View::Lay(const protocol::Chunk& chunk) {
  auto& grounds = chunks_[PositionOf(chunk.corner())];
  uint64_t cells = chunk.cells();
  for (int i = 0; cells != 0 && i < chunk.grounds_size(); ++i, cells &= cells - 1) {
    grounds[std::countr_zero(cells)] = chunk.grounds(i) + 1;
  }
}

const protocol::Ghost* View::Find(ObjectId id) const {
  const std::string bytes = IdToBytes(id);
  for (const auto& [index, ghost] : ghosts_) {
    if (ghost.id() == bytes) return &ghost;
  }
  return nullptr;
}

ObjectId View::IdOf(const protocol::Ghost& ghost) { return IdFromBytes(ghost.id()); }

// While updates are on their way, two ghosts can each be inside the other.
std::optional<Position> View::CellOf(const protocol::Ghost& ghost) const {
  const protocol::Ghost* outer = &ghost;
  for (size_t depth = 0; depth <= ghosts_.size(); ++depth) {
    if (outer->has_cell()) return PositionOf(outer->cell());
    const auto holder = ghosts_.find(outer->inside());
    if (holder == ghosts_.end()) break;
    outer = &holder->second;
  }
  return std::nullopt;
}

const protocol::Ground* View::GroundAt(Position cell) const {
  const auto chunk = chunks_.find({cell.x & ~7, cell.y & ~7, cell.z});
  const uint32_t entry =
      chunk != chunks_.end() ? chunk->second[(cell.y & 7) * 8 + (cell.x & 7)] : 0;
  if (entry == 0) return nullptr;
  const auto ground = grounds_.find(entry - 1);
  return ground != grounds_.end() ? &ground->second : &protocol::Ground::default_instance();
}

const protocol::Property* View::Find(const Properties& properties, std::string_view name) const {
  for (const protocol::Property& property : properties) {
    const auto type = schema_.types().find(property.type());
    if (type != schema_.types().end() && type->second.name() == name) return &property;
  }
  return nullptr;
}

const proto::Value* View::Find(const Properties& properties, std::string_view name,
                               std::string_view field) const {
  const protocol::Property* const property = Find(properties, name);
  if (property == nullptr) return nullptr;
  const auto& names = schema_.types().at(property->type()).fields();
  for (int i = 0; i < std::min(property->fields_size(), property->values_size()); ++i) {
    const auto found = names.find(property->fields(i));
    if (found != names.end() && found->second == field) return &property->values(i);
  }
  return nullptr;
}

}  // namespace realmkeep::client

#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "base/ids.h"
#include "base/position.h"
#include "proto/protocol.pb.h"

namespace realmkeep::client {

// What a client knows of the dungeon that its character is in: the ghosts of the objects in scope,
// and the terrain that it has seen. Pointers into it last until the next Apply.
class View {
 public:
  using Properties = google::protobuf::RepeatedPtrField<protocol::Property>;

  // False, with nothing changed, for one that is a repeat or has been overtaken.
  bool Apply(const protocol::Packet& packet);
  void Apply(const protocol::Schema& schema) { schema_ = schema; }

  // What to tell the server.
  const protocol::Ack& ack() const { return ack_; }

  // Of the dungeon; empty before the first packet.
  const protocol::Setting& setting() const { return setting_; }

  // The last command that has been carried out or refused.
  uint32_t answered() const { return answered_; }

  // By index. Each is whole. One whose holder has been removed has no place until it gets another.
  const std::map<uint32_t, protocol::Ghost>& ghosts() const { return ghosts_; }

  // Null if it is not in scope.
  const protocol::Ghost* Find(ObjectId id) const;
  static ObjectId IdOf(const protocol::Ghost& ghost);

  // The cell that it, or its outermost holder, stands on.
  std::optional<Position> CellOf(const protocol::Ghost& ghost) const;

  // Null for a cell that has not been seen. One that was empty has no tiles.
  const protocol::Ground* GroundAt(Position cell) const;

  // Among the properties of a ghost or a tile. Both are null if there is none.
  const protocol::Property* Find(const Properties& properties, std::string_view name) const;
  const proto::Value* Find(const Properties& properties, std::string_view name,
                           std::string_view field) const;

 private:
  void Update(const protocol::Ghost& update);
  void Remove(uint32_t index);
  void Lay(const protocol::Chunk& chunk);

  protocol::Schema schema_;
  protocol::Ack ack_;
  protocol::Setting setting_;
  uint32_t answered_ = 0;
  std::map<uint32_t, protocol::Ghost> ghosts_;
  std::map<uint32_t, protocol::Ground> grounds_;
  // By their north-west cells: the number of each cell's ground plus one, or 0 if it is unseen.
  std::map<Position, std::array<uint32_t, 64>> chunks_;
};

}  // namespace realmkeep::client

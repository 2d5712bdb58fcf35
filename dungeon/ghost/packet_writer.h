#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "dungeon/ghost/scenery.h"

namespace realmkeep::ghost {

// One protocol::Ghost.
struct GhostUpdate {
  uint32_t index = 0;
  // Nil unless it is whole.
  ObjectId id;
  // At most one of these.
  std::optional<Position> cell;
  std::optional<uint32_t> inside;
  // From Portraits.
  std::string_view properties;
};

// Writes one protocol::Packet straight to bytes, as version 1 has it.
class PacketWriter {
 public:
  // The tag and length of an entry in a packet.
  static constexpr size_t kFramingBytes = 3;

  struct Header {
    uint32_t scene = 0;
    uint32_t number = 0;
    uint32_t answered = 0;
    bool more = false;
    bool wants_ack = false;
  };

  virtual ~PacketWriter() = default;

  // Call it before the next three. All that they add is in sight of that cell.
  virtual void SetEye(Position /*eye*/) {}

  // Each returns about how many bytes it has added. That is 0, with nothing added, if they would be
  // past `room`.
  virtual size_t AddRemoval(uint32_t index, size_t room);
  virtual size_t AddGhost(const GhostUpdate& update, size_t room);
  virtual size_t AddTerrain(const Plot& plot, CellSet cells, size_t room);

  // For the other fields of a Packet, by number.
  void AddField(int number, const Message& message);

  // A serialized ServerMessage. Call it once.
  virtual std::string Finish(const Header& header);

 protected:
  // A serialized Packet, without its header and removals.
  const std::string& fields() const { return fields_; }

 private:
  size_t AddEntry(int number, size_t room);

  std::string removed_;
  std::string fields_;
  // The one that is being added.
  std::string entry_;
};

}  // namespace realmkeep::ghost

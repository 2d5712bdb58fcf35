#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>

#include "base/position.h"
#include "proto/bits.h"
#include "proto/brief_packet.h"
#include "proto/protocol.pb.h"

namespace realmkeep::client {

// Turns the brief packets of one connection into whole ones; see docs/brief-packets.md.
class BriefReader {
 public:
  // Nothing if the bytes make no sense. What it gives must be applied. Of one that is no newer than
  // `applied`, it gives only the header.
  std::optional<protocol::Packet> Expand(std::string_view bytes, const protocol::Ack& applied);

 private:
  void ReadEntries(wire::BitReader& in, Position eye, protocol::Packet& packet);
  void ReadLook(wire::BitReader& in, protocol::Ghost& ghost);

  std::array<std::string, brief::kLooks> looks_;
};

}  // namespace realmkeep::client

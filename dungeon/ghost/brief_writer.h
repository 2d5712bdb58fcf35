#pragma once

#include <absl/container/inlined_vector.h>

#include "dungeon/ghost/looks.h"
#include "dungeon/ghost/packet_writer.h"
#include "proto/bits.h"

namespace realmkeep::ghost {

// Writes one packet in the form of docs/brief-packets.md. What most packets consist of takes a few
// bits each, and all else is written as in version 1.
class BriefWriter final : public PacketWriter {
 public:
  using Defined = absl::InlinedVector<uint8_t, 8>;

  // It adds to `defined` the numbers of the looks that the packet defines.
  BriefWriter(Looks& looks, uint32_t packet, Defined& defined)
      : looks_(looks), packet_(packet), defined_(defined) {}

  void SetEye(Position eye) override { eye_ = eye; }
  size_t AddRemoval(uint32_t index, size_t room) override;
  size_t AddGhost(const GhostUpdate& update, size_t room) override;
  size_t AddTerrain(const Plot& plot, CellSet cells, size_t room) override;
  std::string Finish(const Header& header) override;

 private:
  // A cell's ground. It lies so far east and south of the eye.
  struct Tile {
    int east;
    int south;
    uint32_t ground;
  };

  size_t AddMove(const GhostUpdate& update, size_t room);
  size_t AddWhole(const GhostUpdate& update, size_t room);
  void BeginEntry(int kind, uint32_t index);
  void WriteOffset(Position cell);
  void WriteTerrain(wire::BitWriter& out);

  Looks& looks_;
  const uint32_t packet_;
  Defined& defined_;
  Position eye_;
  wire::BitWriter entries_;
  absl::InlinedVector<Tile, 64> tiles_;
  // How many more of them have a neighbour to the south than one to the east.
  int lean_ = 0;
};

}  // namespace realmkeep::ghost

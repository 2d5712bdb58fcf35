#pragma once

#include <absl/container/flat_hash_set.h>

#include <deque>
#include <optional>
#include <vector>

#include "dungeon/ghost/brief_writer.h"
#include "dungeon/ghost/field_of_view.h"
#include "dungeon/ghost/ghost_table.h"
#include "dungeon/ghost/lamplight.h"
#include "dungeon/ghost/portraits.h"

namespace realmkeep::ghost {

// What all viewers of one dungeon share.
struct SharedView {
  explicit SharedView(DungeonCore& dungeon)
      : core(dungeon), field_filter(*core.catalog), scenery(core, field_filter), lamplight(core) {}

  DungeonCore& core;
  const FieldFilter field_filter;
  Scenery scenery;
  Lamplight lamplight;
  Portraits portraits{core.table, field_filter};
  GhostChains chains;
};

// One connection's stay in one dungeon: what is in its scope, and the packets that bring its client
// up to date. No packet is ever sent again: one that is lost leaves its marks behind, and a later
// one carries what is true by then.
class Viewer {
 public:
  struct Options {
    ObjectId character;
    uint32_t scene = 0;
    int sight = 0;
    // The last command that was answered elsewhere.
    uint32_t answered = 0;
    bool takes_brief_packets = false;
  };

  Viewer(SharedView& shared, const Options& options);

  const Options& options() const { return options_; }

  // What changes in the dungeon lead to.
  void Mark(Ghost& ghost, Mask mask) {
    ghosts_.Mark(ghost, mask);
    stirred_ = true;
  }
  void OnScopeChanged() { scope_stale_ = stirred_ = true; }
  void OnChange(Glimpse& glimpse, const Scenery::Change& change);
  void OnLightChanged(Position cell);

  // If so, no further change brings its next packet forward.
  bool is_stirred() const { return stirred_; }

  void Answer(uint32_t command);
  void Acknowledge(const protocol::Ack& ack);

  GameObject Resolve(uint32_t index, uint32_t seen) const { return ghosts_.Resolve(index, seen); }

  // When to call Compose, which gives a serialized ServerMessage, or is empty if there turns out to
  // be nothing to send. It needs an activation, and a Scenery that is refreshed.
  Time next_due() const;
  std::string Compose(Time now);

 private:
  // A packet that is neither known to have arrived nor to be lost.
  struct InFlight {
    uint32_t number = 0;
    absl::InlinedVector<Sent, 8> ghosts;
    absl::InlinedVector<std::pair<ChunkKey, CellSet>, 4> cells;
    std::vector<uint32_t> grounds;
    BriefWriter::Defined looks;
    bool has_lighting = false;
  };

  // The last place in the window is kept for a probe.
  bool has_room() const { return in_flight_.size() + 1 < limits::kMaxPacketsInFlight; }
  Time probe_due() const;

  void Look(Position eye);
  void Rescope(Slot self);
  void IncludeContents(Slot holder, GameObject self, bool owned);
  bool Include(Slot slot, bool owned);

  std::string Compose(Time now, PacketWriter& packet, InFlight& record);
  void Fill(Slot self, PacketWriter& packet, InFlight& record);
  // Both return the bytes added; that is 0, with nothing added, if they would be past `room`.
  size_t Write(Ghost& ghost, size_t room, PacketWriter& packet, InFlight& record);
  size_t Write(Glimpse& glimpse, size_t room, PacketWriter& packet, InFlight& record);
  GhostUpdate UpdateOf(const Ghost& ghost, uint32_t packet);
  bool WaitsForHolder(const Ghost& ghost, uint32_t packet) const;

  // For the oldest packet in flight.
  void OnDelivered(const InFlight& packet);
  void OnLost(const InFlight& packet);

  SharedView& shared_;
  Options options_;
  GhostTable ghosts_;
  FieldOfView field_of_view_;
  absl::flat_hash_set<uint32_t> known_grounds_;
  Looks looks_;
  // Only in a dark dungeon.
  std::optional<protocol::Lighting> lighting_;
  bool owes_lighting_ = false;

  std::deque<InFlight> in_flight_;
  uint32_t last_packet_ = 0;
  Time last_sent_ = Time::min();
  // Since the last acknowledgement.
  int probes_ = 0;
  bool scene_known_ = false;

  // There may be something to send; the scope may have changed; some of the view is unsent.
  bool stirred_ = true;
  bool scope_stale_ = true;
  bool more_ = true;
  bool owes_answer_ = false;
  // The last packet had no room for some terrain.
  bool owes_ground_ = false;
};

}  // namespace realmkeep::ghost

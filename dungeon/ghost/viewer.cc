#include "dungeon/ghost/viewer.h"

#include <algorithm>
#include <bit>
#include <cstdlib>

#include "dungeon/ghost/setting.h"
#include "dungeon/interaction/manager.h"
#include "dungeon/kit/common.h"
#include "dungeon/kit/inventory.h"
#include "dungeon/kit/light.h"
#include "proto/serialized.h"

namespace realmkeep::ghost {
namespace {

// An acknowledgement covers the latest packet and 32 before it.
static_assert(limits::kMaxPacketsInFlight <= 33);

// With this many unsettled, the client is asked to acknowledge.
constexpr size_t kPacketsPerAck = 4;

// The wait for an acknowledgement doubles with each probe, this many times.
constexpr Milliseconds kProbePause{200};
constexpr int kProbeDoublings = 4;

// Priorities. What is nearer comes first, and each skip counts as coming this many cells nearer,
// so nothing starves. Removals are tiny, and free an index.
constexpr int64_t kCellsPerSkip = 2;
constexpr int64_t kRemovalPriority = 4;
constexpr int64_t kSelfPriority = INT32_MAX;

int64_t PriorityOf(Position at, Position eye, uint32_t skips) {
  return kCellsPerSkip * skips - std::max(std::abs(at.x - eye.x), std::abs(at.y - eye.y));
}

void AddChains(const Ghost& character, PacketWriter& packet) {
  constexpr int kField = protocol::Packet::kChainsFieldNumber;
  if ((character.mask & ~kPlace) == 0) return;
  const auto chains = character.object.Get<interaction::Chains>();
  if (!chains) {
    if ((character.mask & kWhole) != 0) packet.AddField(kField, chains::State());
    return;
  }
  const PropertyTypes& types = DungeonCore::Of(chains.dungeon()).catalog->types();
  if ((character.mask & MaskOf(*types.Find("Chains"))) == 0) return;
  chains::State state = chains->state();
  for (chains::Chain& chain : *state.mutable_chains()) chain.clear_guesses();
  packet.AddField(kField, state);
}

}  // namespace

Viewer::Viewer(SharedView& shared, const Options& options)
    : shared_(shared),
      options_(options),
      ghosts_(shared.chains, *this),
      field_of_view_(shared.scenery, *this, options.sight) {}

void Viewer::OnChange(Glimpse& glimpse, const Scenery::Change& change) {
  glimpse.sent &= ~change.terrain;
  // An opaque cell shows where a clear one would not, so one out of view can come into it.
  if (change.opacity != 0 && std::ranges::count(field_of_view_.near(), &glimpse) != 0) {
    field_of_view_.Invalidate();
    OnScopeChanged();
  }
  if ((change.touched & glimpse.visible) != 0) OnScopeChanged();
}

void Viewer::OnLightChanged(Position cell) {
  const std::optional<Position>& eye = field_of_view_.eye();
  if (!eye || !kit::IsNear(*eye, cell, field_of_view_.sight() + limits::kMaxLightCells)) return;
  field_of_view_.Invalidate();
  OnScopeChanged();
}

void Viewer::Answer(uint32_t command) {
  options_.answered = command;
  owes_answer_ = true;
}

void Viewer::Acknowledge(const protocol::Ack& ack) {
  if (ack.scene() != options_.scene || ack.latest() > last_packet_) return;
  for (; !in_flight_.empty() && in_flight_.front().number <= ack.latest(); in_flight_.pop_front()) {
    const uint32_t age = ack.latest() - in_flight_.front().number;
    const bool is_delivered = age == 0 || (ack.before() >> (age - 1) & 1) != 0;
    is_delivered ? OnDelivered(in_flight_.front()) : OnLost(in_flight_.front());
    scene_known_ = true;
    probes_ = 0;
  }
  stirred_ |= more_;
}

void Viewer::OnDelivered(const InFlight& packet) {
  for (const Sent& sent : packet.ghosts) {
    // What has been removed may have come back into view meanwhile.
    if (sent.changed_state && !sent.ghost->in_scope()) OnScopeChanged();
    ghosts_.OnDelivered(sent, packet.number);
  }
  known_grounds_.insert(packet.grounds.begin(), packet.grounds.end());
  for (const uint32_t look : packet.looks) looks_.OnDelivered(look, packet.number);
}

void Viewer::OnLost(const InFlight& packet) {
  absl::flat_hash_map<const Ghost*, Mask> later;
  for (auto next = std::next(in_flight_.begin()); next != in_flight_.end(); ++next) {
    for (const Sent& sent : next->ghosts) later[sent.ghost] |= sent.mask;
  }
  for (const Sent& sent : packet.ghosts) {
    if (!sent.ghost->in_scope()) OnScopeChanged();
    ghosts_.OnLost(sent, packet.number, later[sent.ghost]);
  }
  for (const auto& [chunk, cells] : packet.cells) field_of_view_.OnLost(chunk, cells);
  owes_lighting_ |= packet.has_lighting;
  stirred_ = true;
}

Time Viewer::probe_due() const {
  if (in_flight_.empty()) return kNever;
  return last_sent_ + kProbePause * (1 << std::min(probes_, kProbeDoublings));
}

Time Viewer::next_due() const {
  if (!has_room() || (!stirred_ && !owes_answer_)) return probe_due();
  // A map with many layers would else come more slowly than one walks over it.
  const bool is_urgent = owes_answer_ || owes_ground_;
  return last_sent_ + Milliseconds(is_urgent ? limits::kAnswerGapMs : limits::kPacketGapMs);
}

std::string Viewer::Compose(Time now) {
  InFlight record{.number = last_packet_ + 1};
  if (options_.takes_brief_packets) {
    BriefWriter packet(looks_, record.number, record.looks);
    return Compose(now, packet, record);
  }
  PacketWriter packet;
  return Compose(now, packet, record);
}

std::string Viewer::Compose(Time now, PacketWriter& packet, InFlight& record) {
  const Slot self = shared_.core.table.Find(options_.character);
  const bool answers = has_room() && std::exchange(owes_answer_, false);
  if (has_room() && std::exchange(stirred_, false) && self != kNoSlot) Fill(self, packet, record);

  // Only an acknowledgement says that a packet was lost, so a probe asks for one.
  const bool probes =
      !answers && record.ghosts.empty() && record.cells.empty() && !record.has_lighting;
  if (probes && now < probe_due()) return "";
  if (probes) ++probes_;
  // With the window full, the last probe goes again.
  if (in_flight_.size() < limits::kMaxPacketsInFlight) {
    last_packet_ = record.number;
    in_flight_.push_back(std::move(record));
  }
  last_sent_ = now;

  if (!scene_known_) {
    protocol::Setting setting = SettingOf(shared_.core, shared_.field_filter);
    setting.set_sight(field_of_view_.sight());
    packet.AddField(protocol::Packet::kSettingFieldNumber, setting);
  }
  return packet.Finish({.scene = options_.scene,
                        .number = last_packet_,
                        .answered = options_.answered,
                        .more = more_,
                        .wants_ack = probes || more_ || in_flight_.size() >= kPacketsPerAck});
}

void Viewer::Look(Position eye) {
  if (!field_of_view_.LookFrom(eye) || !kit::IsDark(shared_.core)) return;
  protocol::Lighting lighting =
      shared_.lamplight.Dim(eye, field_of_view_.sight(), field_of_view_.near());
  owes_lighting_ |= !lighting_ || Serialized(lighting) != Serialized(*lighting_);
  lighting_ = std::move(lighting);
}

// What matters most comes first, in case the scope is full.
void Viewer::Rescope(Slot self) {
  DungeonCore& core = shared_.core;
  const Position eye = core.table.at(self);
  Look(eye);
  ghosts_.BeginScope();
  for (Slot slot = self; slot != kNoSlot; slot = core.table[slot].parent) {
    Include(slot, /*owned=*/slot == self);
  }
  IncludeContents(self, core.Handle(self), /*owned=*/true);
  for (const Glimpse* const glimpse : field_of_view_.near()) {
    for (CellSet cells = glimpse->visible & glimpse->plot->occupied; cells != 0;
         cells &= cells - 1) {
      for (const Slot slot : glimpse->plot->things[std::countr_zero(cells)]) {
        if (Include(slot, /*owned=*/false) && kit::IsNear(core.table.at(slot), eye, 1)) {
          IncludeContents(slot, core.Handle(self), /*owned=*/false);
        }
      }
    }
  }
  ghosts_.EndScope();
}

void Viewer::IncludeContents(Slot holder, GameObject self, bool owned) {
  const ObjectTable& table = shared_.core.table;
  Slot slot = table[holder].first_child;
  if (slot == kNoSlot || !kit::CanReach(self, shared_.core.Handle(slot))) return;
  for (size_t count = 0; slot != kNoSlot && count < limits::kMaxGhostsPerPlace; ++count) {
    if (shared_.field_filter.ShowsAny(table.ShapeOf(slot), owned) && Include(slot, owned)) {
      IncludeContents(slot, self, owned);
    }
    slot = table[slot].next;
  }
}

bool Viewer::Include(Slot slot, bool owned) {
  return ghosts_.Include(shared_.core.Handle(slot), slot, owned);
}

void Viewer::Fill(Slot self, PacketWriter& packet, InFlight& record) {
  for (const Ghost* const ghost : ghosts_.pending()) __builtin_prefetch(ghost);
  if (std::exchange(scope_stale_, false)) Rescope(self);
  if (std::exchange(owes_lighting_, false) && lighting_) {
    packet.AddField(protocol::Packet::kLightingFieldNumber, *lighting_);
    record.has_lighting = true;
  }
  const DungeonCore& core = shared_.core;
  const Position eye = core.table.at(self);
  packet.SetEye(eye);

  struct Candidate {
    int64_t priority;
    // A holder must come before its contents.
    uint64_t depth_and_index;
    Ghost* ghost;
    Glimpse* glimpse;
  };
  absl::InlinedVector<Candidate, 32> candidates;
  record.ghosts.reserve(ghosts_.pending().size());
  candidates.reserve(ghosts_.pending().size() + field_of_view_.near().size());
  for (Ghost* const ghost : ghosts_.pending()) {
    if (!ghost->in_scope()) {
      candidates.push_back({kRemovalPriority + kCellsPerSkip * ghost->skips, ghost->index, ghost});
      continue;
    }
    const int64_t priority = PriorityOf(core.table.at(ghost->slot), eye, ghost->skips);
    const uint64_t depth = core.tree.DepthOf(ghost->slot);
    candidates.push_back(
        {ghost->slot == self ? kSelfPriority : priority, depth << 32 | ghost->index, ghost});
  }
  for (Glimpse* const glimpse : field_of_view_.near()) {
    if (glimpse->unsent() == 0) continue;
    const Position corner = glimpse->plot->corner;
    const Bounds chunk{corner.x, corner.y, corner.x + kChunkSide - 1, corner.y + kChunkSide - 1};
    candidates.push_back({PriorityOf(chunk.Clamp(eye), eye, glimpse->skips), 0, nullptr, glimpse});
  }
  std::ranges::sort(candidates, [](const Candidate& a, const Candidate& b) {
    return a.priority != b.priority ? a.priority > b.priority
                                    : a.depth_and_index < b.depth_and_index;
  });

  size_t used = 0;
  bool full = false;
  more_ = owes_ground_ = false;
  for (const auto& [priority, depth_and_index, ghost, glimpse] : candidates) {
    if (!full && (ghost == nullptr || !WaitsForHolder(*ghost, record.number))) {
      // What is too large for any packet goes when it is first in line, or next after the
      // character.
      const bool leads =
          record.cells.empty() && std::ranges::all_of(record.ghosts, [&](const Sent& sent) {
            return sent.ghost->slot == self;
          });
      const size_t room =
          leads ? SIZE_MAX
                : limits::kPacketBudgetBytes - std::min(used, limits::kPacketBudgetBytes);
      const size_t bytes = ghost != nullptr ? Write(*ghost, room, packet, record)
                                            : Write(*glimpse, room, packet, record);
      used += bytes;
      full = bytes == 0;
      if (!full) continue;
    }
    ++(ghost != nullptr ? ghost->skips : glimpse->skips);
    more_ = true;
    // Only if terrain is what has filled the packet, so that a crowd does not raise the rate.
    owes_ground_ |= glimpse != nullptr && !record.cells.empty();
  }
  ghosts_.Sweep();
  stirred_ = full;
}

bool Viewer::WaitsForHolder(const Ghost& ghost, uint32_t packet) const {
  if ((ghost.mask & kPlace) == 0) return false;
  const ObjectTable& table = shared_.core.table;
  const Slot holder = table[ghost.slot].parent;
  return holder != kNoSlot && ghosts_.IndexOf(table.id(holder), packet) == 0;
}

GhostUpdate Viewer::UpdateOf(const Ghost& ghost, uint32_t packet) {
  const ObjectTable& table = shared_.core.table;
  GhostUpdate update{.index = ghost.index,
                     .id = (ghost.mask & kWhole) != 0 ? ghost.id : ObjectId(),
                     .properties = shared_.portraits.Of(ghost.slot, ghost.mask, ghost.owned)};
  if ((ghost.mask & kPlace) == 0) return update;
  if (const Slot holder = table[ghost.slot].parent; holder != kNoSlot) {
    update.inside = ghosts_.IndexOf(table.id(holder), packet);
  } else {
    update.cell = table.at(ghost.slot);
  }
  return update;
}

size_t Viewer::Write(Ghost& ghost, size_t room, PacketWriter& packet, InFlight& record) {
  const size_t bytes = ghost.in_scope() ? packet.AddGhost(UpdateOf(ghost, record.number), room)
                                        : packet.AddRemoval(ghost.index, room);
  if (bytes == 0) return 0;
  // They do not count, or a busy character could starve the rest of its view.
  if (ghost.owned && ghost.in_scope() && ghost.id == options_.character) AddChains(ghost, packet);
  record.ghosts.push_back(GhostTable::OnSent(ghost, record.number));
  return bytes;
}

size_t Viewer::Write(Glimpse& glimpse, size_t room, PacketWriter& packet, InFlight& record) {
  const CellSet unsent = glimpse.unsent();
  std::vector<uint32_t> new_grounds;
  size_t ground_bytes = 0;
  uint32_t last = 0;
  for (CellSet cells = unsent; cells != 0; cells &= cells - 1) {
    const uint32_t ground = glimpse.plot->grounds[std::countr_zero(cells)];
    if (ground == 0 || std::exchange(last, ground) == ground || known_grounds_.contains(ground) ||
        kit::Contains(record.grounds, ground) || kit::Contains(new_grounds, ground)) {
      continue;
    }
    new_grounds.push_back(ground);
    ground_bytes += shared_.scenery.ground(ground).ByteSizeLong() + PacketWriter::kFramingBytes;
  }
  const size_t bytes =
      ground_bytes < room ? packet.AddTerrain(*glimpse.plot, unsent, room - ground_bytes) : 0;
  if (bytes == 0) return 0;

  for (const uint32_t ground : new_grounds) {
    packet.AddField(protocol::Packet::kGroundsFieldNumber, shared_.scenery.ground(ground));
    record.grounds.push_back(ground);
  }
  record.cells.emplace_back(ChunkOf(glimpse.plot->corner), unsent);
  glimpse.sent |= unsent;
  glimpse.skips = 0;
  return ground_bytes + bytes;
}

}  // namespace realmkeep::ghost

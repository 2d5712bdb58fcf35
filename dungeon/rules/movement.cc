#include "dungeon/rules/movement.h"

#include "base/limits.h"
#include "dungeon/border/chronicle.h"

namespace realmkeep {
namespace {

[[gnu::noinline]] void Prefetch(const DungeonCore& core, const Position& cell) {
  core.tree.Prefetch(cell);
  core.subscribers.Prefetch(EventIdOf<Moved>(), cell);
}

[[gnu::noinline]] MoveResult::Outcome CheckHolder(const DungeonCore& core, Slot slot,
                                                  const Place& to, Location& location) {
  const Slot holder = core.Resolve(to.holder());
  if (holder != kNoSlot && core.tree.IsWithin(holder, slot)) return MoveResult::kIntoItself;
  return Locate(core, to, core.tree.HeightOf(slot), location);
}

[[gnu::always_inline]] inline MoveResult::Outcome CheckDestination(const DungeonCore& core,
                                                                   Slot slot, const Place& to,
                                                                   Location& location) {
  if (!to.is_cell()) return CheckHolder(core, slot, to, location);
  location = {.at = to.position()};
  const bool is_on_map = location.at.WithinLimits() &&
                         (!core.saved_bounds || core.saved_bounds->Contains(location.at));
  return is_on_map ? MoveResult::kMoved : MoveResult::kOutOfBounds;
}

[[gnu::always_inline]] inline MoveResult Ask(DungeonCore& core, const Moving& moving) {
  const Position from = moving.from.position();
  const Position to = moving.to.is_cell() || moving.to.holder() ? moving.to.position() : from;
  if (const Veto veto = core.dispatcher.Ask(moving, from, to)) return MoveResult(veto);
  const Slot slot = core.Resolve(moving.mover);
  if (const auto why = CheckMovable(core, slot)) return why;
  return core.PlaceOf(slot) == moving.from ? MoveResult::kMoved : MoveResult::kOvertaken;
}

// `on_placed` comes before Moved, and says whether there is still a mover to tell of.
[[gnu::always_inline]] inline MoveResult Move(DungeonCore& core, GameObject mover, const Place& to,
                                              Cause cause, GameObject actor, auto on_placed) {
  const Slot slot = core.Resolve(mover);
  if (const auto why = CheckMovable(core, slot)) return why;
  Location location;
  if (const auto why = CheckDestination(core, slot, to, location)) return why;

  // In a large dungeon a move is mostly cache misses. These overlap with those of asking.
  if (core.table.outgrows_caches()) Prefetch(core, location.at);

  // The holder may have moved since `to` was made.
  Moving movement{
      {mover, core.PlaceOf(slot), to.is_cell() ? to : Place::Inside(to.holder()), cause, actor}};
  if (const MoveResult asked = Ask(core, movement); !asked) return asked;
  if (!to.is_cell()) {
    if (const auto why = CheckDestination(core, slot, to, location)) return why;
    movement.to = Place::Inside(to.holder());
  }

  core.funnel.Move(slot, location);
  ++core.moves;
  if (movement.from.holder() != movement.to.holder()) [[unlikely]] {
    Chronicle(TraceEvent::kMoved, mover, {cause, actor});
  }
  if (on_placed()) core.dispatcher.Tell(Moved{movement}, location.at);
  return MoveResult::kMoved;
}

}  // namespace

MoveResult::Outcome Locate(const DungeonCore& core, const Place& place, int height,
                           Location& location) {
  if (place.is_cell()) {
    location = {.at = place.position()};
    return location.at.WithinLimits() ? MoveResult::kMoved : MoveResult::kOutOfBounds;
  }
  const Slot holder = core.Resolve(place.holder());
  if (holder == kNoSlot || core.table[holder].removing) return MoveResult::kNoSuchPlace;
  location = {holder, core.table.at(holder)};
  const bool too_deep = core.tree.DepthOf(holder) + 1 + height > limits::kMaxContainmentDepth;
  return too_deep ? MoveResult::kTooDeep : MoveResult::kMoved;
}

MoveResult::Outcome CheckMovable(const DungeonCore& core, Slot slot) {
  if (slot == kNoSlot || core.table[slot].removing) return MoveResult::kGone;
  return core.table[slot].is_cell ? MoveResult::kIsCell : MoveResult::kMoved;
}

MoveResult AskToMove(DungeonCore& core, const Moving& moving) { return Ask(core, moving); }

MoveResult MoveObject(DungeonCore& core, const GameObject& mover, const Place& to, Cause cause,
                      const GameObject& actor) {
  return Move(core, mover, to, cause, actor, [] { return true; });
}

MoveResult MoveParcel(DungeonCore& core, GameObject parcel, GameObject holder, ObjectId sender) {
  return Move(core, parcel, Place::Inside(holder), Cause::kRule, {}, [&] {
    ChronicleParcel(TraceEvent::kDelivered, parcel, sender);
    holder.Send(ParcelDelivered{parcel, sender});
    return static_cast<bool>(parcel);
  });
}

absl::Status MoveResult::ToStatus() const {
  switch (outcome_) {
    case kMoved:
      return absl::OkStatus();
    case kCancelled: {
      if (!veto_.object) return Refused("the move was cancelled by {}", veto_.property);
      const DungeonCore& core = DungeonCore::Of(veto_.object.dungeon());
      return Refused("the move was cancelled by {} of {}", veto_.property,
                     core.Describe(core.Resolve(veto_.object)));
    }
    case kGone:
      return NotFound("the object is gone");
    case kNoSuchPlace:
      return NotFound("the object to go into is gone");
    case kOutOfBounds:
      return Refused(
          "that cell is outside the dungeon's bounds, or past the limits of {} for x and y and {} "
          "for z",
          limits::kMaxCoordinate, limits::kMaxLevel);
    case kIntoItself:
      return Refused("an object cannot go inside itself, or inside what it holds");
    case kTooDeep:
      return Refused("objects would nest deeper than the limit of {}",
                     limits::kMaxContainmentDepth);
    case kIsCell:
      return Refused("a cell cannot move");
    case kOvertaken:
      return Refused("the object was sent elsewhere first");
  }
  return Refused("the move was refused");
}

}  // namespace realmkeep

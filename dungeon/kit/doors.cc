#include "dungeon/kit/doors.h"

#include <algorithm>
#include <optional>

#include "dungeon/core.h"
#include "dungeon/kit/common.h"
#include "dungeon/kit/manners.h"
#include "dungeon/kit/queries.h"
#include "dungeon/objects/character.h"
#include "dungeon/properties/appearance.h"
#include "dungeon/rules/landing.h"

namespace realmkeep::kit {

namespace {

bool HasKey(GameObject actor, const proto::Lock& lock) {
  return !lock.key().empty() && std::ranges::any_of(ContentsOf(actor), [&](GameObject item) {
    const auto key = item.Get<Key>();
    return key && key->opens() == lock.key();
  });
}

template <class... States>
bool HasAnyOf(GameObject object) {
  return (... || !!StateOf<States>(object));
}

bool IsSweptOut(GameObject object) {
  return DungeonCore::Of(object.dungeon()).catalog->logic().manners.clear_doorways &&
         StateOf<proto::Portable>(object) && !IsCharacter(object.id());
}

// For a door that has just closed: to the feet of whoever closed it, or else to its roomier side.
void SweepDoorway(GameObject door, GameObject actor) {
  if (!door.place().is_cell()) return;
  DungeonCore& core = DungeonCore::Of(door.dungeon());
  std::optional<Position> side;
  for (const GameObject thing : core.ObjectsAt(door.position())) {
    if (thing == door || !IsSweptOut(thing)) continue;
    if (!side) side = actor ? actor.position() : FindLanding(core, {thing, door.position()});
    if (side) core.funnel.Move(core.Resolve(thing), {.at = *side});
  }
}

// Floors and other scenery share the door's cell, and are not in its way.
GameObject FindInDoorway(GameObject door, GameObject actor) {
  if (!door.place().is_cell()) return {};
  for (const GameObject object : door.dungeon().ObjectsAt(door.position())) {
    if (object == door || (object != actor && IsSweptOut(object))) continue;
    if (object == actor ||
        HasAnyOf<proto::Health, proto::Equipment, proto::Wander, proto::Chase, proto::Flee,
                 proto::Obstacle, proto::Container, proto::Portable>(object)) {
      return object;
    }
  }
  return {};
}

template <class P>
void SetPresent(GameObject object, bool present) {
  if (present) {
    object.Add<P>().IgnoreError();
  } else {
    object.Get<P>().Remove();
  }
}

proto::Graphic GraphicOf(const std::string& glyph) {
  proto::Graphic graphic;
  graphic.set_glyph(glyph);
  return graphic;
}

// Makes the object's other properties agree with the door's state.
void Dress(const Door::Self& door) {
  const GameObject object = door.object();
  SetPresent<Obstacle>(object, !door->open());
  SetPresent<Opaque>(object, !door->open());
  const std::string& glyph = door->open() ? door->open_glyph() : door->closed_glyph();
  const auto graphic = object.Get<Graphic>();
  if (!graphic || graphic->glyph() != glyph) object.Add<Graphic>(GraphicOf(glyph)).IgnoreError();
}

void Swing(const Door::Self& door, bool open, GameObject actor) {
  door.Edit().set_open(open);
  Dress(door);
  if (open) {
    AnnounceAt(door.object(), Opened{door.object(), actor});
  } else {
    SweepDoorway(door.object(), actor);
    AnnounceAt(door.object(), Closed{door.object(), actor});
  }
}

absl::Status TurnKey(GameObject actor, GameObject object, bool locked) {
  RK_RETURN_IF_ERROR(CheckReach(actor, object));
  const auto lock = object.Get<Lock>();
  if (!lock) return Refusal(object, "kit.lock.none");
  if (lock->locked() == locked) {
    return Refusal(object, locked ? "kit.lock.already_locked" : "kit.lock.not_locked");
  }
  const auto door = object.Get<Door>();
  if (locked && door && door->open()) return Refusal(object, "kit.lock.still_open");
  if (!HasKey(actor, *lock)) return Refusal(object, "kit.lock.no_key");
  Savepoint unless_locked_in(object.dungeon());
  lock.Edit().set_locked(locked);
  if (!HasKey(actor, *lock)) return Refusal(object, "kit.lock.key_inside");
  unless_locked_in.Keep();
  return absl::OkStatus();
}

}  // namespace

absl::Status Door::Validate(const State& state) {
  RK_RETURN_IF_ERROR(Graphic::Validate(GraphicOf(state.open_glyph())));
  return Graphic::Validate(GraphicOf(state.closed_glyph()));
}

void Door::OnAdded(Self self) { Dress(self); }

void Door::OnEdited(Self self) {
  const bool was_open = !self.object().Get<Obstacle>();
  if (was_open && !self->open() && FindInDoorway(self.object(), {})) self.Edit().set_open(true);
  if (self->open() == was_open) return Dress(self);
  Swing(self, self->open(), {});
}

void Door::OnBumped(Self self, const Bumped& bump) {
  // What is thrown or sent from afar does not try the handle.
  if (bump.obstacle != self.object() ||
      !IsNear(bump.mover.position(), self.object().position(), 1)) {
    return;
  }
  const absl::Status opened = Open(bump.mover, self.object());
  if (!opened.ok()) TellSentence(bump.mover, MessageOf(opened));
}

absl::Status Open(GameObject actor, GameObject door) {
  RK_RETURN_IF_ERROR(CheckReach(actor, door));
  const auto state = door.Get<Door>();
  if (!state) return Refusal(door, "kit.door.does_not_open");
  if (state->open()) return Refusal(door, "kit.door.already_open");
  if (const auto lock = door.Get<Lock>(); lock && lock->locked()) {
    if (!HasKey(actor, *lock)) return Refusal(door, "kit.lock.locked");
    lock.Edit().set_locked(false);
  }
  NoteOpening(actor);
  Swing(state, /*open=*/true, actor);
  return absl::OkStatus();
}

absl::Status Close(GameObject actor, GameObject door) {
  RK_RETURN_IF_ERROR(CheckReach(actor, door));
  const auto state = door.Get<Door>();
  if (!state) return Refusal(door, "kit.door.does_not_close");
  if (!state->open()) return Refusal(door, "kit.door.already_closed");
  if (const GameObject other = FindInDoorway(door, actor)) {
    return other == actor ? Refusal(actor, "kit.door.you_are_in_the_way")
                          : Refusal(other, "kit.door.in_the_way");
  }
  if (const GameObject other = WhoHoldsOpen(door, actor))
    return Refusal(other, "kit.door.held_open");
  Swing(state, /*open=*/false, actor);
  return absl::OkStatus();
}

absl::Status LockUp(GameObject actor, GameObject object) {
  return TurnKey(actor, object, /*locked=*/true);
}

absl::Status Unlock(GameObject actor, GameObject object) {
  return TurnKey(actor, object, /*locked=*/false);
}

}  // namespace realmkeep::kit

#pragma once

#include <absl/status/statusor.h>

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/ids.h"
#include "base/position.h"
#include "base/random.h"
#include "dungeon/calendar.h"
#include "dungeon/game_object.h"

namespace realmkeep {

// A grid of objects, as its handlers and Tasks see it. Only they may touch it, and only while they
// run; debug builds check this. They must never wait: not for a disk, a socket or a lock.
class Dungeon {
 public:
  Dungeon(const Dungeon&) = delete;
  Dungeon& operator=(const Dungeon&) = delete;

  const std::string& name() const;
  // What players see it as: the title that its file gives, or else its name.
  const std::string& title() const;

  // Moves to cells outside are refused.
  const std::optional<Bounds>& bounds() const;

  // With contents, and cells that have properties.
  size_t object_count() const;

  // Nothing unless the object is here.
  GameObject Find(ObjectId id);

  // The id of a service that realm.toml names; nil if it names no such one.
  ObjectId FindService(std::string_view name) const;
  // What stands on a cell, the topmost last.
  std::vector<GameObject> ObjectsAt(Position cell);

  // Every object, in an order that survives save and load.
  std::vector<GameObject> Objects();

  // The object that bears a cell's own properties. It lasts past this activation only if it has
  // some. Nothing for coordinates past the limits.
  GameObject Cell(Position cell);

  // Makes an instance of a prototype ("" for none), with its contents. It is placed as asked, with
  // no Moving.
  absl::StatusOr<GameObject> Spawn(std::string_view prototype, const Place& place);

  // Raises an event for every subscriber that has `cell` within its range, until one cancels.
  template <class Event>
  Veto Announce(Position cell, const Event& event) {
    return Announce(cell, EventIdOf<Event>(), &event);
  }

  // Raises Broadcast in every running dungeon, this one too, after this activation. Each hears it
  // once, and those from one dungeon in order. It is not saved, so a crash or a shutdown may keep
  // it from some. Refused past the limits on letters.
  absl::Status Broadcast(std::string_view topic, std::string_view body = {});

  // Raises Blocks.
  Veto FindBlocker(GameObject mover, Position cell);

  // By the realm's calendar, as this activation began.
  Date date() const;

  // Saved with the dungeon, so that a restart continues the sequence.
  Random& random();

 private:
  friend class DungeonCore;

  Dungeon() = default;
  ~Dungeon() = default;

  Veto Announce(Position cell, EventId id, const void* event);
};

// Undoes all that happens in a dungeon during its life, unless it is kept: fields, properties,
// moves, spawns, removals, timers, transfers, mail and output. Savepoints nest, and belong on the
// stack.
class Savepoint {
 public:
  explicit Savepoint(Dungeon& dungeon);
  Savepoint(const Savepoint&) = delete;
  Savepoint& operator=(const Savepoint&) = delete;
  ~Savepoint();

  // An enclosing savepoint can still undo the changes.
  void Keep() { keep_ = true; }

 private:
  DungeonCore& core_;
  const size_t mark_;
  const Random random_;
  bool keep_ = false;
};

}  // namespace realmkeep

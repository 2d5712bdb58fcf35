#pragma once

#include <memory>
#include <string_view>

#include "base/ids.h"
#include "task/post/port.h"

namespace realmkeep {

// The address of the registrar's post office. No dungeon has this id.
inline constexpr DungeonId kRegistrar{UINT32_MAX};

// Where a parked object's entry points: the registrar has it, or is about to.
inline constexpr DungeonId kParked = kRegistrar;

// Where dungeons and objects are. Any thread may use it.
//
// An object without an entry is in its birth dungeon or gone, and only that dungeon can say which.
// So there are entries only for objects away from home and for authored ids.
class Directory {
 public:
  virtual ~Directory() = default;

  // kNone if no dungeon has this name.
  virtual DungeonId Find(std::string_view name) const = 0;

  // Null unless it is a running dungeon, or the registrar.
  virtual std::shared_ptr<Port> PortOf(DungeonId dungeon) const = 0;

  // The dungeon that has the object or is about to; kNone if there is no entry.
  virtual DungeonId EntryOf(ObjectId object) const = 0;

  // The one dungeon that can say where the object is; kNone if it is gone.
  DungeonId WhereToLook(ObjectId object) const {
    const DungeonId entry = EntryOf(object);
    return entry != DungeonId::kNone ? entry : object.birthplace();
  }

  virtual void Point(ObjectId object, DungeonId dungeon) = 0;

  // Makes an entry unless there is one.
  virtual bool Claim(ObjectId object, DungeonId dungeon) = 0;

  // Erases the entry if it still points at `dungeon`. Call it only once the commit that brought
  // the object home, or removed it, has its place.
  virtual void Forget(ObjectId object, DungeonId dungeon) = 0;
};

}  // namespace realmkeep

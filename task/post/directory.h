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

  // Null unless it is a running dungeon, or the registrar. In a cluster the port leads to whichever
  // node has it.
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

  // In a cluster the entries are a cache: one may be out of date, or missing unless the object was
  // born in a dungeon of this node. Refresh has it read again soon, and returns a mark. IsFresh
  // says whether it has been read since that.
  virtual uint64_t Refresh(ObjectId /*object*/) const { return 0; }
  virtual bool IsFresh(ObjectId /*object*/, uint64_t /*mark*/) const { return true; }
};

// For one who is about to give up on an object, and must not do so on a cache's word.
class Doubt {
 public:
  // Whether WhereToLook still says `where`, by a reading that is newer than the doubt. If not, ask
  // again after a pause. On one machine that reading is the present one.
  bool Confirms(const Directory& directory, ObjectId object, DungeonId where) {
    if (!IsAbout(where)) *this = Doubt(directory.Refresh(object), where);
    if (!directory.IsFresh(object, mark_)) {
      directory.Refresh(object);
      return false;
    }
    mark_ = 0;
    return directory.WhereToLook(object) == where;
  }

  Doubt() = default;
  bool IsAbout(DungeonId where) const { return mark_ != 0 && where_ == where; }

 private:
  Doubt(uint64_t mark, DungeonId where) : mark_(mark), where_(where) {}

  uint64_t mark_ = 0;
  DungeonId where_ = DungeonId::kNone;
};

}  // namespace realmkeep

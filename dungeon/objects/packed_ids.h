#pragma once

#include <cstdint>
#include <vector>

#include "base/ids.h"

namespace realmkeep {

// Keeps the ids of one dungeon's objects in four bytes each. Nearly all were minted there in one
// boot, and differ only in their serials, so the serial is the key. Any other id is listed.
class PackedIds {
 public:
  using Key = uint32_t;
  static constexpr Key kNil = Key{1} << 31;

  explicit PackedIds(DungeonId home) : home_(home) {}

  // Each key must be released in the end, once.
  Key Pack(ObjectId id);
  void Release(Key key) {
    if (key > kNil) free_.push_back(key);
  }

  ObjectId Unpack(Key key) const {
    return key < kNil ? ObjectId{series_.high, series_.low + key} : listed_[key - kNil];
  }

  // The key that Pack would give; or kNil, if it would list the id.
  Key SerialOf(ObjectId id) const {
    const uint64_t serial = id.low - series_.low;
    return series_ && id.high == series_.high && serial < kNil ? static_cast<Key>(serial) : kNil;
  }

 private:
  const DungeonId home_;
  // The id with the serial 0, in the boot of the first one that was packed of those minted here.
  ObjectId series_;
  std::vector<ObjectId> listed_{ObjectId()};
  std::vector<Key> free_;
};

}  // namespace realmkeep

#include "dungeon/objects/packed_ids.h"

namespace realmkeep {

PackedIds::Key PackedIds::Pack(ObjectId id) {
  if (!series_ && id.minted() && id.birthplace() == home_)
    series_ = {id.high, ObjectId::Mint(home_, 0, 0).low};
  if (const Key serial = SerialOf(id); serial != kNil) return serial;
  if (free_.empty()) {
    free_.push_back(kNil + listed_.size());
    listed_.emplace_back();
  }
  const Key key = free_.back();
  free_.pop_back();
  listed_[key - kNil] = id;
  return key;
}

}  // namespace realmkeep

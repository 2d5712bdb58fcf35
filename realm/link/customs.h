#pragma once

#include <string>

#include "base/time.h"
#include "dungeon/schema/catalog.h"
#include "proto/link_state.pb.h"
#include "realm/link/manifest.h"

namespace realmkeep::links {

// What a realm knows of the objects that have crossed one link, by their local ids.
class Papers {
 public:
  // Null unless it is a native that is in the other realm.
  virtual const proto::RollEntry* FindAbroad(ObjectId id) const = 0;
  // Null unless it is a visitor, or was one and left something behind.
  virtual const proto::RollEntry* FindVisitor(ObjectId id) const = 0;
  // Whether a visitor with this id is anywhere in the realm.
  virtual bool IsHere(ObjectId id) const = 0;

 protected:
  ~Papers() = default;
};

// Turns a manifest that ParseManifest has passed into a parked traveller of this realm, or refuses
// all of it, in words that are fit to show. It trusts nothing, and changes nothing. What it returns
// can be made in any dungeon. `now` is since 1970.
absl::StatusOr<proto::Blueprint> Unpack(const Catalog& catalog, const Terms& terms,
                                        const Papers& papers, const Manifest& manifest,
                                        Duration now);

// As in "ann@hollow".
std::string GuestName(const std::string& account, const Terms& terms);

}  // namespace realmkeep::links

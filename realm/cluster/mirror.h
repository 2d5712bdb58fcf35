#pragma once

#include <map>
#include <memory>
#include <vector>

#include "realm/cluster/surveyor.h"
#include "realm/control/realm_state.h"

namespace realmkeep::cluster {

// Keeps this node's roster, names and ports as the realm's stream has them. While the registrar is
// on this node, that does so itself, ahead of the database. It belongs to the exchange's thread.
class Mirror {
 public:
  explicit Mirror(RealmState& realm) : realm_(realm) {}

  // Takes note of the records, and returns the dungeons that have been deleted.
  std::vector<DungeonId> Note(const Findings& findings);

  // Brings all in line with those records, unless the registrar is here.
  void Reflect(bool has_registrar);
  // The registrar is coming, so it is to be caught up with when that has left.
  void Expect(bool has_registrar) { had_registrar_ = has_registrar; }

 private:
  using Record = std::shared_ptr<const proto::DungeonRecord>;

  void Show(const Record& record);
  void RemoveDeleted();
  void RemovePort(DungeonId id);

  RealmState& realm_;
  std::map<DungeonId, Record> records_;
  std::vector<DungeonId> changed_;
  bool has_deletions_ = false;
  bool had_registrar_ = false;
};

}  // namespace realmkeep::cluster

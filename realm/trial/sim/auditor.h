#pragma once

#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "realm/core.h"
#include "realm/store/saved_realm.h"

namespace realmkeep::trial {

// Reads every state that a simulation's store passes through, each of which is a prefix of the
// journal and so a world that a crash could leave. It holds each against the one before, and
// against the clerks' books.
class Auditor {
 public:
  struct Sighting {
    // Where it is, or is going; kParked if it is parked.
    DungeonId dungeon;
    bool travelling = false;
    bool pilgrim = false;
  };

  // Where a batch may hold several commits, a traveller can be parked and come back unseen.
  explicit Auditor(bool sees_each_commit = true) : sees_each_commit_(sees_each_commit) {}

  // Fails unless every id stands exactly once in a tree without cycles, no letter has settled
  // twice, every timer has kept its phase, and the saved catalog knows every object's prototype.
  absl::Status Check(const SavedRealm& saved, const std::shared_ptr<const Catalog>& catalog);

  // For a cluster: fails unless these are exactly the directory's rows for the last prefix.
  absl::Status CheckRows(const std::map<ObjectId, DungeonId>& rows) const;

  // For a realm that has been calm and saved: nothing is under way, and every letter has settled or
  // waits. On one machine, the directory and the counts also agree with the last prefix.
  absl::Status CheckSettled() const;
  absl::Status CheckDrained(const RealmCore& realm) const;

  // Whether it has been in play, or on its way there, in every prefix since its first.
  bool HasStayedInPlay(ObjectId id) const {
    return sees_each_commit_ && last_.objects.contains(id) && !absentees_.contains(id);
  }
  size_t births() const { return births_; }

  // As of the last prefix.
  const std::map<ObjectId, Sighting>& objects() const { return last_.objects; }
  size_t letters_settled() const { return settled_.size(); }
  // Private dungeons that have been deleted.
  size_t retirements() const { return retirements_; }

 private:
  // By object and the timer's name.
  using Phases = std::map<std::pair<ObjectId, std::string>, int64_t>;

  struct Prefix {
    std::map<ObjectId, Sighting> objects;
    std::set<DungeonId> dungeons, private_dungeons;
    Phases phases;
    // Envelopes in outboxes, and bags of letters.
    size_t under_way = 0;
    // The letters that the registrar holds.
    std::set<std::string> held;
    // Characters that are on their way to be made.
    std::map<ObjectId, DungeonId> unborn;
  };

  // How far a clerk's lists have been read.
  struct Book {
    DungeonId dungeon;
    int born = 0, burnt = 0, written = 0, settled = 0;
  };

  // What the clerks have added since the last prefix.
  struct News {
    std::set<ObjectId> born, burnt;
  };

  absl::Status ReadDungeon(const SavedRealm& saved, const proto::DungeonRecord& record,
                           const std::shared_ptr<const Catalog>& catalog, proto::PostCommit& post);
  absl::Status ReadBlueprint(const proto::Blueprint& blueprint, Sighting where, bool timers_run);
  absl::Status Sight(const proto::Object& object, Sighting where, std::optional<int64_t> lag_us);
  absl::Status ReadBook(const proto::Object& clerk, DungeonId dungeon);
  absl::Status CompareWithLast();

  bool sees_each_commit_;
  uint32_t pilgrim_prototype_ = 0;
  uint32_t clerk_prototype_ = 0;
  // How many prototypes the saved catalog has.
  uint32_t prototypes_ = 0;
  size_t retirements_ = 0;
  uint64_t clock_us_ = 0;
  Prefix last_, next_;
  News news_;
  std::map<ObjectId, Book> books_;
  std::set<ObjectId> gone_;
  std::set<ObjectId> absentees_;
  size_t births_ = 0;
  // Each dungeon as it was last read, and its position then. Most prefixes change only one.
  std::map<DungeonId, std::pair<uint64_t, std::shared_ptr<const SavedDungeon>>> streams_;
  std::set<std::string> written_, settled_;
};

// A line for each object, by the name of its dungeon. It shows a change that never reached a
// commit.
using Portraits = std::map<std::string, std::string>;
void Portray(DungeonCore& core, Portraits& portraits);
absl::Status CompareWithSaved(const Portraits& live, const SavedRealm& saved);

// The StateHash of every dungeon, cut to 32 bits so that a report can add up many.
absl::StatusOr<uint32_t> HashOfSaved(const SavedRealm& saved);

}  // namespace realmkeep::trial

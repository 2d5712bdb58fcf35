#pragma once

#include <absl/status/statusor.h>
#include <google/protobuf/arena.h>

#include <map>
#include <memory>
#include <string_view>
#include <vector>

#include "dungeon/game_object.h"
#include "dungeon/schema/plan.h"
#include "proto/catalog.pb.h"
#include "proto/commit.pb.h"
#include "realm/store/store.h"

namespace realmkeep {

inline DungeonId IdOf(const proto::DungeonRecord& record) { return DungeonId{record.id()}; }

PlanSource SourceOf(const proto::DungeonRecord& record);
void SetSource(const PlanSource& source, proto::DungeonRecord& record);

proto::DungeonRecord::Exit ExitTo(const Destination& to);
Destination DestinationOf(const proto::DungeonRecord::Exit& exit);

// One dungeon's stream, folded into one commit.
class SavedDungeon {
 public:
  proto::Commit& operator*() const { return *commit_; }
  proto::Commit* operator->() const { return commit_; }

 private:
  friend class SavedRealm;

  std::unique_ptr<google::protobuf::Arena> arena_ = std::make_unique<google::protobuf::Arena>();
  proto::Commit* commit_ = google::protobuf::Arena::CreateMessage<proto::Commit>(arena_.get());
};

// One consistent cut of a saved realm, with all that is superseded left out. Any thread may use it.
class SavedRealm {
 public:
  // A realm with no past.
  SavedRealm() = default;

  static absl::StatusOr<SavedRealm> Open(std::unique_ptr<StoreReader> reader);
  static absl::StatusOr<SavedRealm> Open(Store& store);

  // Its `dungeons` go by id. Of deleted ones, only those remain that stand for a dungeon file, so
  // that a boot does not build it again.
  const proto::RealmCommit& realm() const { return realm_; }

  // Null for a realm with no past.
  const proto::Catalog* catalog() const { return realm_.has_catalog() ? &catalog_ : nullptr; }

  // Those that are not deleted, by id.
  std::vector<const proto::DungeonRecord*> Dungeons() const;

  // Null if there is none, or it is deleted.
  const proto::DungeonRecord* Find(DungeonId id) const;

  // A dungeon's stream, or with kRegistrar that of the registrar's post office, which may be empty.
  absl::StatusOr<SavedDungeon> Read(DungeonId id) const;

  // Whether it is the stream of a deleted dungeon, and those of them that the store still has.
  bool IsDead(DungeonId stream) const;
  std::vector<DungeonId> DeadStreams() const;

  // Shows `visit` each record of that kind, until it fails. It must not read from this cut.
  absl::Status VisitRecords(proto::Record::Kind kind,
                            absl::FunctionRef<absl::Status(const proto::Record&)> visit) const;
  // Reads every record but the parked objects, only to check it.
  absl::Status CheckRecords() const;
  // Shows `visit` each parked object, with all that it holds.
  absl::Status VisitParked(absl::FunctionRef<absl::Status(const proto::Blueprint&)> visit) const;

  // The natives that are in linked realms, sorted.
  absl::StatusOr<std::vector<ObjectId>> Abroad() const;

  const StoreReader& reader() const { return *reader_; }

 private:
  absl::Status Parse(DungeonId stream, google::protobuf::Message& commit) const;

  std::unique_ptr<StoreReader> reader_;
  proto::RealmCommit realm_;
  proto::Catalog catalog_;
};

// An envelope that its receiver has yet to take.
struct InFlight {
  // The objects that it carries, if any.
  const proto::Blueprint& blueprint() const {
    return delivery.has_parking() ? delivery.parking().blueprint()
                                  : delivery.traveller().blueprint();
  }

  // A dungeon, or kRegistrar.
  DungeonId receiver;
  proto::Delivery delivery;
};

// What is in flight, given the folded post of every dungeon. An outbox entry counts only if its
// number is above its receiver's mark.
absl::StatusOr<std::vector<InFlight>> FindInFlight(const SavedRealm& saved,
                                                   std::map<DungeonId, proto::PostCommit> posts);

}  // namespace realmkeep

#include "realm/store/saved_realm.h"

#include <algorithm>
#include <set>
#include <string>

#include "base/status.h"
#include "dungeon/save/commit.h"
#include "realm/store/commit_bytes.h"
#include "realm/store/records.h"
#include "task/post/letter_desk.h"
#include "task/post/post_office.h"

namespace realmkeep {
namespace {

bool IsDeleted(const proto::DungeonRecord& record) {
  return record.state() == proto::DungeonRecord::DELETED;
}

void FoldDungeonRecords(proto::RealmCommit& realm) {
  std::map<uint32_t, proto::DungeonRecord> latest;
  for (proto::DungeonRecord& record : *realm.mutable_dungeons()) {
    const uint32_t id = record.id();
    latest[id] = std::move(record);
    // Dungeons that are built in parallel are journalled in any order, so the last word on this
    // need not be the highest.
    realm.set_last_dungeon_id(std::max(realm.last_dungeon_id(), id));
  }
  // Only the last dungeon that was built from the file of its own name need be remembered.
  std::map<std::string, uint32_t> last_built;
  for (const auto& [id, record] : latest) {
    if (record.source().name() == record.name()) last_built[record.name()] = id;
  }
  realm.clear_dungeons();
  for (const auto& [id, record] : latest) {
    if (!IsDeleted(record) || last_built[record.name()] == id) *realm.add_dungeons() = record;
  }
}

void FoldRecords(proto::RealmCommit& realm) {
  std::map<std::pair<int, std::string>, proto::Record> latest;
  for (proto::Record& record : *realm.mutable_records()) {
    proto::Record& entry = latest[{record.kind(), record.key()}];
    entry = std::move(record);
  }
  realm.clear_records();
  for (auto& [key, record] : latest) {
    if (record.has_value()) *realm.add_records() = std::move(record);
  }
}

}  // namespace

PlanSource SourceOf(const proto::DungeonRecord& record) {
  const proto::DungeonRecord::Source& source = record.source();
  return {source.name(),
          {source.files().begin(), source.files().end()},
          source.digest(),
          {source.images().begin(), source.images().end()}};
}

void SetSource(const PlanSource& source, proto::DungeonRecord& record) {
  proto::DungeonRecord::Source& saved = *record.mutable_source();
  saved.set_name(source.name);
  saved.mutable_files()->Assign(source.files.begin(), source.files.end());
  saved.set_digest(source.digest);
  saved.mutable_images()->Assign(source.images.begin(), source.images.end());
}

proto::DungeonRecord::Exit ExitTo(const Destination& to) {
  proto::DungeonRecord::Exit exit;
  exit.set_dungeon(to.dungeon);
  exit.set_x(to.at.x);
  exit.set_y(to.at.y);
  exit.set_z(to.at.z);
  exit.set_landmark(to.landmark);
  exit.set_inside_high(to.inside.high);
  exit.set_inside_low(to.inside.low);
  return exit;
}

Destination DestinationOf(const proto::DungeonRecord::Exit& exit) {
  return {exit.dungeon(),
          {exit.x(), exit.y(), exit.z()},
          exit.landmark(),
          {exit.inside_high(), exit.inside_low()}};
}

absl::StatusOr<SavedRealm> SavedRealm::Open(std::unique_ptr<StoreReader> reader) {
  SavedRealm saved;
  saved.reader_ = std::move(reader);
  if (saved.reader_->Streams().empty() && saved.reader_->position() == 0) return saved;
  RK_RETURN_IF_ERROR(Within("the realm's own record", saved.Parse(kRealmStream, saved.realm_)));
  if (!saved.realm_.has_catalog() || !saved.catalog_.ParseFromString(saved.realm_.catalog())) {
    return Damaged("its catalog does not parse");
  }
  FoldDungeonRecords(saved.realm_);
  FoldRecords(saved.realm_);
  return saved;
}

absl::StatusOr<SavedRealm> SavedRealm::Open(Store& store) {
  RK_ASSIGN_OR_RETURN(auto reader, store.OpenReader());
  return Open(std::move(reader));
}

std::vector<const proto::DungeonRecord*> SavedRealm::Dungeons() const {
  std::vector<const proto::DungeonRecord*> dungeons;
  for (const proto::DungeonRecord& record : realm_.dungeons()) {
    if (!IsDeleted(record)) dungeons.push_back(&record);
  }
  return dungeons;
}

const proto::DungeonRecord* SavedRealm::Find(DungeonId id) const {
  const auto& records = realm_.dungeons();
  const auto found = std::partition_point(records.begin(), records.end(),
                                          [&](const auto& record) { return IdOf(record) < id; });
  return found != records.end() && IdOf(*found) == id && !IsDeleted(*found) ? &*found : nullptr;
}

absl::StatusOr<SavedDungeon> SavedRealm::Read(DungeonId id) const {
  const proto::DungeonRecord* record = Find(id);
  if (record == nullptr && id != kRegistrar) return NotFound("the dungeon has been deleted");
  SavedDungeon dungeon;
  if (id == kRegistrar && !realm_.has_post_stream()) return dungeon;
  absl::Status status = Parse(id, *dungeon);
  if (status.ok()) status = FoldObjects(*dungeon);
  if (status.ok()) status = FoldMailbags(*dungeon->mutable_post());
  RK_RETURN_IF_ERROR(
      Within(record != nullptr ? "the dungeon " + record->name() : "the registrar's post", status));
  auto& builds = *dungeon->mutable_builds();
  builds.DeleteSubrange(0, std::max(builds.size() - 1, 0));
  FoldPost(*dungeon->mutable_post(), [&](DungeonId peer) { return !IsDead(peer); });
  return dungeon;
}

bool SavedRealm::IsDead(DungeonId stream) const {
  return stream != kRealmStream && stream != kRegistrar && Find(stream) == nullptr;
}

std::vector<DungeonId> SavedRealm::DeadStreams() const {
  if (reader_ == nullptr) return {};
  std::vector<DungeonId> streams = reader_->Streams();
  std::erase_if(streams, [this](DungeonId id) { return !IsDead(id); });
  return streams;
}

absl::Status SavedRealm::VisitRecords(
    proto::Record::Kind kind, absl::FunctionRef<absl::Status(const proto::Record&)> visit) const {
  if (reader_ == nullptr) return absl::OkStatus();
  // Where version 1 kept them. One entry of the journal moves them all, so none is in both places.
  for (const proto::Record& record : realm_.records()) {
    if (record.kind() == kind) RK_RETURN_IF_ERROR(visit(record));
  }
  return reader_->VisitRecords(kind, [&](const RecordKey& key, const Blob& blob) -> absl::Status {
    RK_ASSIGN_OR_RETURN(const proto::Record record, UnpackRecord(key, blob));
    return visit(record);
  });
}

absl::Status SavedRealm::CheckRecords() const {
  const auto pass = [](const proto::Record& /*record*/) { return absl::OkStatus(); };
  for (int kind = proto::Record::ACCOUNT; kind <= proto::Record::Kind_MAX; ++kind)
    RK_RETURN_IF_ERROR(VisitRecords(static_cast<proto::Record::Kind>(kind), pass));
  return absl::OkStatus();
}

// In the middle of a replay, one may be on the rolls of two links.
absl::StatusOr<std::vector<ObjectId>> SavedRealm::Abroad() const {
  std::set<ObjectId> ids;
  RK_RETURN_IF_ERROR(VisitRecords(proto::Record::ABROAD, [&](const proto::Record& record) {
    const std::optional<ObjectId> id =
        ObjectId::Parse(record.key().substr(record.key().find('/') + 1));
    if (!id) return Damaged("a record of what is abroad has no id");
    ids.insert(*id);
    return absl::OkStatus();
  }));
  return std::vector(ids.begin(), ids.end());
}

absl::Status SavedRealm::VisitParked(
    absl::FunctionRef<absl::Status(const proto::Blueprint&)> visit) const {
  return VisitRecords(proto::Record::PARKED, [&](const proto::Record& record) -> absl::Status {
    RK_ASSIGN_OR_RETURN(const proto::Blueprint blueprint, BlueprintOf(record));
    return visit(blueprint);
  });
}

absl::Status SavedRealm::Parse(DungeonId stream, google::protobuf::Message& commit) const {
  RK_ASSIGN_OR_RETURN(const std::vector<Blob> blobs, reader_->Read(stream));
  std::string bytes;
  for (const Blob& blob : blobs) RK_RETURN_IF_ERROR(blob.Unpack(bytes));
  return MergeCommits(bytes, commit) ? absl::OkStatus() : Damaged("its commits do not parse");
}

absl::StatusOr<std::vector<InFlight>> FindInFlight(const SavedRealm& saved,
                                                   std::map<DungeonId, proto::PostCommit> posts) {
  RK_ASSIGN_OR_RETURN(const SavedDungeon registrar, saved.Read(kRegistrar));
  posts[kRegistrar] = registrar->post();
  // By receiver, then sender.
  std::map<std::pair<DungeonId, DungeonId>, uint64_t> marks;
  for (const auto& [receiver, post] : posts) {
    for (const proto::PeerCounts& link : post.peers()) {
      marks[{receiver, DungeonId{link.peer()}}] = link.taken();
    }
  }
  std::vector<InFlight> in_flight;
  for (const auto& [sender, post] : posts) {
    for (const proto::Envelope& envelope : post.sent()) {
      const DungeonId receiver{envelope.receiver()};
      if (!posts.contains(receiver)) return Damaged("an envelope is for a dungeon that is gone");
      if (envelope.number() <= marks[{receiver, sender}]) continue;
      if (!in_flight.emplace_back(InFlight{receiver})
               .delivery.ParseFromString(envelope.payload())) {
        return Damaged("an envelope does not parse");
      }
    }
  }
  return in_flight;
}

}  // namespace realmkeep

#include "realm/cluster/postgres/conversion.h"

#include <absl/functional/function_ref.h>

#include <algorithm>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "base/limits.h"
#include "base/status.h"
#include "dungeon/save/object_codec.h"
#include "proto/serialized.h"
#include "realm/store/commit_bytes.h"
#include "realm/store/records.h"
#include "realm/store/sqlite_store.h"
#include "task/post/directory.h"

namespace realmkeep::postgres {
namespace {

// The rows that a boot would make, sorted. It shows `visit` each dungeon as it reads that.
absl::StatusOr<std::vector<DirectoryRow>> DirectoryOf(
    const SavedRealm& saved, absl::FunctionRef<void(DungeonId, proto::Commit&)> visit) {
  std::vector<DirectoryRow> rows;
  std::map<DungeonId, proto::PostCommit> posts;
  for (const proto::DungeonRecord* record : saved.Dungeons()) {
    const DungeonId id = IdOf(*record);
    RK_ASSIGN_OR_RETURN(const SavedDungeon dungeon, saved.Read(id));
    for (const proto::Object& object : dungeon->objects()) {
      if (IdOf(object).birthplace() != id) rows.push_back({IdOf(object), id});
    }
    posts[id] = dungeon->post();
    visit(id, *dungeon);
  }
  const auto add = [&](const proto::Blueprint& blueprint, DungeonId where) {
    for (const proto::Object& object : blueprint.objects()) rows.push_back({IdOf(object), where});
  };
  RK_ASSIGN_OR_RETURN(const std::vector<InFlight> in_flight, FindInFlight(saved, std::move(posts)));
  for (const InFlight& envelope : in_flight) {
    add(envelope.blueprint(), envelope.receiver);
    if (const proto::NewCharacter& made = envelope.delivery.new_character(); made.has_id_high())
      rows.push_back({{made.id_high(), made.id_low()}, envelope.receiver});
  }
  RK_RETURN_IF_ERROR(saved.VisitParked([&](const proto::Blueprint& blueprint) {
    add(blueprint, kParked);
    return absl::OkStatus();
  }));
  RK_ASSIGN_OR_RETURN(const std::vector<ObjectId> abroad, saved.Abroad());
  for (const ObjectId id : abroad) rows.push_back({id, kParked});
  std::ranges::sort(rows, {}, &DirectoryRow::object);
  return rows;
}

// What only the running nodes of one cluster could make sense of.
void ForgetNodes(proto::RealmCommit& realm) {
  realm.clear_sources();
  for (proto::DungeonRecord& record : *realm.mutable_dungeons()) record.clear_is_closing();
}

// Puts one snapshot in the place of the realm's blobs, if they are sound.
void FoldRealm(std::vector<Blob>& blobs) {
  std::string bytes;
  for (const Blob& blob : blobs) {
    if (!blob.Unpack(bytes).ok()) return;
  }
  proto::RealmCommit realm;
  if (!MergeCommits(bytes, realm)) return;
  ForgetNodes(realm);
  blobs = {Blob::Pack(kRealmStream, Serialized(realm))};
}

std::string PlaceIn(const SavedRealm& saved, DungeonId dungeon) {
  if (dungeon == kParked) return "parked";
  const proto::DungeonRecord* const record = saved.Find(dungeon);
  return record != nullptr ? "in " + record->name() : "in a dungeon that is gone";
}

}  // namespace

absl::StatusOr<Store::Batch> ContentsFor(const SavedRealm& saved) {
  Store::Batch batch{.clock = Duration(saved.realm().clock_us())};
  if (saved.catalog() == nullptr) return batch;
  std::map<DungeonId, uint64_t> counts;
  const auto fold = [&](DungeonId id, proto::Commit& commit) {
    counts[id] = commit.objects_size();
    batch.snapshots.push_back(Blob::Pack(id, SerializeCommit(commit)));
  };
  RK_ASSIGN_OR_RETURN(batch.rows, DirectoryOf(saved, fold));
  if (saved.realm().has_post_stream()) {
    RK_ASSIGN_OR_RETURN(const SavedDungeon post, saved.Read(kRegistrar));
    fold(kRegistrar, *post);
  }
  for (int kind = proto::Record::PARKED; kind <= proto::Record::Kind_MAX; ++kind) {
    RK_RETURN_IF_ERROR(saved.VisitRecords(static_cast<proto::Record::Kind>(kind),
                                          [&](const proto::Record& record) {
                                            batch.records[KeyOf(record)] = PackRecord(record);
                                            return absl::OkStatus();
                                          }));
  }

  proto::RealmCommit realm = saved.realm();
  ForgetNodes(realm);
  realm.clear_records();
  for (proto::DungeonRecord& record : *realm.mutable_dungeons()) {
    if (record.state() == proto::DungeonRecord::STOPPED) record.set_objects(counts[IdOf(record)]);
  }
  batch.snapshots.push_back(Blob::Pack(kRealmStream, Serialized(realm)));
  return batch;
}

absl::Status WriteStateFile(const StoreReader& cut, const std::filesystem::path& file,
                            bool salvages) {
  RK_ASSIGN_OR_RETURN(const std::shared_ptr<Store> store, OpenSqliteStore(file));
  Store::Batch batch;
  size_t bytes = 0;
  const auto count = [&](const Blob& blob) {
    bytes += blob.data.size();
    if (bytes < limits::kMaxPieceBytes) return absl::OkStatus();
    bytes = 0;
    return store->Append(std::exchange(batch, {}));
  };
  for (const DungeonId stream : cut.Streams()) {
    absl::StatusOr<std::vector<Blob>> blobs = cut.Read(stream);
    if (salvages && absl::IsDataLoss(blobs.status())) continue;
    RK_RETURN_IF_ERROR(blobs.status());
    if (stream == kRealmStream) FoldRealm(*blobs);
    for (const Blob& blob : *blobs) {
      (&blob == &blobs->front() ? batch.snapshots : batch.journal).push_back(blob);
      RK_RETURN_IF_ERROR(count(blob));
    }
  }
  for (uint32_t kind = 0; kind < proto::Record::Kind_ARRAYSIZE; ++kind) {
    RK_RETURN_IF_ERROR(cut.VisitRecords(kind, [&](const RecordKey& key, const Blob& blob) {
      batch.records[key] = blob;
      return count(blob);
    }));
  }
  return store->Append(batch);
}

absl::Status CheckDirectory(const SavedRealm& saved, std::span<const DirectoryRow> rows) {
  RK_ASSIGN_OR_RETURN(const std::vector<DirectoryRow> due,
                      DirectoryOf(saved, [](DungeonId /*id*/, proto::Commit& /*commit*/) {}));
  const auto [row, wanted] = std::ranges::mismatch(rows, due);
  const bool has_row = row != rows.end(), has_wanted = wanted != due.end();
  if (!has_row && !has_wanted) return absl::OkStatus();
  if (has_row && (!has_wanted || row->object < wanted->object)) {
    return Damaged("its directory has the object {} {}, and should have no row for it",
                   row->object.ToString(), PlaceIn(saved, row->dungeon));
  }
  const bool is_misplaced = has_row && row->object == wanted->object;
  return Damaged("the object {} is {}, and its directory has it {}", wanted->object.ToString(),
                 PlaceIn(saved, wanted->dungeon),
                 is_misplaced ? PlaceIn(saved, row->dungeon) : "nowhere");
}

}  // namespace realmkeep::postgres

#include "realm/store/memory_store.h"

#include <span>

#include "base/check.h"
#include "base/status.h"
#include "proto/commit.pb.h"

namespace realmkeep {

class MemoryStore::Reader final : public StoreReader {
 public:
  explicit Reader(Contents contents) : contents_(std::move(contents)) {
    for (const auto& blob : contents_.journal) changes_[blob->stream].push_back(blob.get());
  }

  uint64_t position() const override { return contents_.position; }

  std::vector<DungeonId> Streams() const override {
    std::vector<DungeonId> streams;
    for (const auto& [stream, blob] : contents_.snapshots) streams.push_back(stream);
    return streams;
  }

  std::vector<DungeonId> ChangedStreams() const override {
    std::vector<DungeonId> streams;
    for (const auto& [stream, blobs] : changes_) streams.push_back(stream);
    return streams;
  }

  absl::StatusOr<std::vector<Blob>> Read(DungeonId stream) const override {
    const auto snapshot = contents_.snapshots.find(stream);
    if (snapshot == contents_.snapshots.end()) return Damaged("its snapshot is missing");
    std::vector<Blob> blobs{*snapshot->second};
    if (const auto changes = changes_.find(stream); changes != changes_.end()) {
      for (const Blob* blob : changes->second) blobs.push_back(*blob);
    }
    return blobs;
  }

  absl::Status VisitRecords(uint32_t kind, RecordVisitor visit) const override {
    for (const auto& [key, blob] : contents_.records) {
      if (key.kind == kind) RK_RETURN_IF_ERROR(visit(key, *blob));
    }
    return absl::OkStatus();
  }

 private:
  const Contents contents_;
  std::map<DungeonId, std::vector<const Blob*>> changes_;
};

absl::StatusOr<std::unique_ptr<StoreReader>> MemoryStore::Copy(const StoreReader& reader) {
  Contents copy{.position = reader.position()};
  for (const DungeonId stream : reader.Streams()) {
    RK_ASSIGN_OR_RETURN(std::vector<Blob> blobs, reader.Read(stream));
    copy.snapshots[stream] = std::make_shared<Blob>(std::move(blobs.front()));
    for (Blob& blob : std::span(blobs).subspan(1)) {
      copy.journal.push_back(std::make_shared<Blob>(std::move(blob)));
    }
  }
  for (uint32_t kind = 0; kind < proto::Record::Kind_ARRAYSIZE; ++kind) {
    RK_RETURN_IF_ERROR(reader.VisitRecords(kind, [&](const RecordKey& key, const Blob& blob) {
      copy.records[key] = std::make_shared<Blob>(blob);
      return absl::OkStatus();
    }));
  }
  return std::make_unique<Reader>(std::move(copy));
}

absl::Status MemoryStore::Append(const Batch& batch) {
  const std::lock_guard lock(mutex_);
  for (const Blob& blob : batch.snapshots) {
    RK_CHECK(!contents_.snapshots.contains(blob.stream));
    SetSnapshot(blob.stream, std::make_shared<Blob>(blob));
  }
  for (const Blob& blob : batch.journal) {
    RK_CHECK(contents_.snapshots.contains(blob.stream));
    contents_.journal.push_back(std::make_shared<Blob>(blob));
    sizes_.journal_bytes += blob.size;
    ++contents_.position;
  }
  for (const auto& [key, blob] : batch.records) {
    contents_.records.erase(key);
    if (blob) contents_.records[key] = std::make_shared<Blob>(*blob);
  }
  for (const DungeonId stream : batch.dropped) SetSnapshot(stream, nullptr);
  return absl::OkStatus();
}

absl::Status MemoryStore::Compact(const Compaction& compaction) {
  const std::lock_guard lock(mutex_);
  RK_CHECK(compaction.position <= contents_.position);
  for (const Blob& blob : compaction.snapshots) {
    SetSnapshot(blob.stream, std::make_shared<Blob>(blob));
  }
  for (const DungeonId stream : compaction.dropped) SetSnapshot(stream, nullptr);
  while (contents_.journal.size() > contents_.position - compaction.position) {
    sizes_.journal_bytes -= contents_.journal.front()->size;
    contents_.journal.pop_front();
  }
  return absl::OkStatus();
}

void MemoryStore::SetSnapshot(DungeonId stream, std::shared_ptr<const Blob> snapshot) {
  if (const auto old = contents_.snapshots.extract(stream)) {
    sizes_.snapshot_bytes -= old.mapped()->size;
  }
  if (snapshot == nullptr) return;
  sizes_.snapshot_bytes += snapshot->size;
  contents_.snapshots[stream] = std::move(snapshot);
}

Store::Sizes MemoryStore::sizes() const { return sizes_; }

absl::StatusOr<std::unique_ptr<StoreReader>> MemoryStore::OpenReader() {
  const std::lock_guard lock(mutex_);
  return std::make_unique<Reader>(contents_);
}

absl::StatusOr<std::optional<Blob>> MemoryStore::ReadRecord(const RecordKey& key) {
  const std::lock_guard lock(mutex_);
  const auto found = contents_.records.find(key);
  return found != contents_.records.end() ? std::optional(*found->second) : std::nullopt;
}

}  // namespace realmkeep

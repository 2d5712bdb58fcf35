#include "realm/store/memory_store.h"

#include <set>

#include "base/status.h"

namespace realmkeep {

class MemoryStore::Reader final : public StoreReader {
 public:
  explicit Reader(Contents contents) : contents_(std::move(contents)) {}

  uint64_t position() const override { return contents_.position; }

  std::vector<DungeonId> Streams() const override {
    std::vector<DungeonId> streams;
    for (const auto& [stream, blob] : contents_.snapshots) streams.push_back(stream);
    return streams;
  }

  std::vector<DungeonId> ChangedStreams() const override {
    std::set<DungeonId> streams;
    for (const auto& blob : contents_.journal) streams.insert(blob->stream);
    return {streams.begin(), streams.end()};
  }

  absl::StatusOr<std::vector<Blob>> Read(DungeonId stream) const override {
    const auto snapshot = contents_.snapshots.find(stream);
    if (snapshot == contents_.snapshots.end()) return Damaged("its snapshot is missing");
    std::vector<Blob> blobs{*snapshot->second};
    for (const auto& blob : contents_.journal) {
      if (blob->stream == stream) blobs.push_back(*blob);
    }
    return blobs;
  }

 private:
  const Contents contents_;
};

absl::Status MemoryStore::Append(const Batch& batch) {
  const std::lock_guard lock(mutex_);
  for (const Blob& blob : batch.snapshots) SetSnapshot(blob.stream, std::make_shared<Blob>(blob));
  for (const Blob& blob : batch.journal) {
    contents_.journal.push_back(std::make_shared<Blob>(blob));
    sizes_.journal_bytes += blob.size;
    ++contents_.position;
  }
  return absl::OkStatus();
}

absl::Status MemoryStore::Compact(const Compaction& compaction) {
  const std::lock_guard lock(mutex_);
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

}  // namespace realmkeep

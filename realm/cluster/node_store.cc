#include "realm/cluster/node_store.h"

#include <algorithm>

#include "base/limits.h"
#include "base/status.h"

namespace realmkeep::cluster {

// Each message that waits for the journal brings a batch, though all before it may be saved by
// then.
bool NodeStore::IsNeedless(const Batch& batch) const {
  return batch.snapshots.empty() && batch.journal.empty() && batch.records.empty() &&
         batch.dropped.empty() && batch.rows.empty() && batch.owners.empty() &&
         batch.clock < saved_clock_ + Milliseconds(limits::kJournalLingerMs);
}

absl::Status NodeStore::Append(const Batch& batch) {
  Life& life = *life_;
  if (IsNeedless(batch)) return absl::OkStatus();
  const Time began = life.clock->Now();
  const absl::StatusOr<uint64_t> version =
      life.database().Append(life.identity, saved_batches_ + 1, batch);
  if (!life.Survives(version.status())) {
    life.failing_since = std::min(life.failing_since.load(), began);
    return version.status();
  }

  ++saved_batches_;
  saved_clock_ = batch.clock;
  life.failing_since = kNever;
  life.saved_version = *version;
  life.HearOf(*version);
  life.directory->OnSaved(batch.rows);
  for (const Blob& blob : batch.snapshots) sizes_.snapshot_bytes += blob.size;
  for (const Blob& blob : batch.journal) sizes_.journal_bytes += blob.size;
  return absl::OkStatus();
}

absl::Status NodeStore::Compact(const Compaction& compaction) {
  life_->has_new_streams = true;
  return life_->database().Compact(life_->identity, compaction);
}

// If they cannot be measured, they count from nothing, so that no compaction is set off in vain.
Store::Sizes NodeStore::sizes() const {
  if (life_->has_new_streams.exchange(false))
    sizes_ = life_->database()
                 .Measure(life_->identity)
                 .value_or(Sizes{.snapshot_bytes = sizes_.snapshot_bytes});
  return sizes_;
}

absl::StatusOr<std::unique_ptr<StoreReader>> NodeStore::OpenReader() {
  return life_->database().OpenCut(life_->identity);
}

absl::StatusOr<std::optional<Blob>> NodeStore::ReadRecord(const RecordKey& key) {
  return life_->database().ReadRecord(life_->identity, key);
}

}  // namespace realmkeep::cluster

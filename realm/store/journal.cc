#include "realm/store/journal.h"

#include <algorithm>
#include <map>
#include <utility>

#include "base/check.h"
#include "base/fence.h"
#include "base/limits.h"
#include "base/log.h"
#include "base/status.h"
#include "proto/serialized.h"
#include "realm/store/compactor.h"
#include "realm/store/records.h"
#include "task/owning_queue.h"
#include "task/post/directory.h"

namespace realmkeep {
namespace {

// How long entries that nobody waits for may gather, to share one sync.
constexpr Duration kLinger = Milliseconds(limits::kJournalLingerMs);
constexpr Duration kStalled = Milliseconds(limits::kStoreStalledMs);

size_t BytesOf(const Journal::Entry& entry) {
  size_t bytes = sizeof(entry) + entry.commit.size() + entry.realm_commit.size() +
                 entry.rows.size() * sizeof(DirectoryRow);
  for (const proto::Record& record : entry.records) bytes += sizeof(record) + record.value().size();
  return bytes;
}

// Whether the same write would only fail again.
bool IsPermanent(const absl::Status& status) {
  return !status.ok() && !absl::IsUnavailable(status);
}

}  // namespace

class Journal::Writer final : public Actor {
 public:
  Writer(Journal& journal, std::shared_ptr<Compactor> compactor)
      : journal_(journal),
        store_(*journal.options_.store),
        clock_(*journal.options_.clock),
        compactor_(std::move(compactor)),
        last_write_(clock_.Now()) {}

  Time RunTurn() override {
    if (has_given_up_) return kNever;
    if (batch_) {
      if (clock_.Now() >= last_write_ + Milliseconds(limits::kStoreRetryMs)) Write();
    } else if (clock_.Now() >= NextWrite()) {
      Gather();
      Write();
    }
    if (batch_) return last_write_ + Milliseconds(limits::kStoreRetryMs);
    TendCompaction();
    return NextWrite();
  }

 private:
  Time NextWrite() const {
    const Duration interval = journal_.options_.save_interval;
    if (journal_.urgent_) return last_write_;
    if (journal_.pending_) return last_write_ + std::min(kLinger, interval);
    // Only a write can show that a slow disk has recovered.
    if (journal_.last_write_took_.load() > kStalled)
      return last_write_ + Milliseconds(limits::kStoreRetryMs);
    return journal_.clock_keepers_ > 0 ? last_write_ + interval : kNever;
  }

  // A batch is one transaction, so within it only the order inside each stream matters.
  void Gather() {
    struct Run {
      std::string commits;
      bool first = false;
    };
    std::map<DungeonId, Run> runs;
    RK_CHECK(!batch_ && batch_bytes_ == 0 && on_durable_.empty());
    batch_.emplace();
    journal_.pending_ = journal_.urgent_ = false;
    FenceBeforePop();
    gathered_at_ = clock_.Now();
    while (batch_bytes_ < journal_.options_.room.batch_bytes) {
      const std::unique_ptr<Entry> entry = journal_.queue_->Pop();
      if (entry == nullptr) break;
      batch_bytes_ += BytesOf(*entry);
      runs[kRealmStream].commits += entry->realm_commit;
      for (const proto::Record& record : entry->records) {
        batch_->records[KeyOf(record)] = PackRecord(record);
      }
      if (entry->last) {
        batch_->dropped.push_back(entry->dungeon);
      } else {
        Run& run = runs[entry->dungeon];
        run.commits =
            run.commits.empty() ? std::move(entry->commit) : std::move(run.commits) + entry->commit;
        run.first |= entry->first;
      }
      batch_->rows.insert(batch_->rows.end(), entry->rows.begin(), entry->rows.end());
      for (const auto& [stream, owner] : entry->owners) batch_->owners[stream] = owner;
      std::ranges::move(entry->on_durable, std::back_inserter(on_durable_));
    }
    if (batch_bytes_ >= journal_.options_.room.batch_bytes) journal_.urgent_ = true;

    // Read after the entries were made, so that no timer in them is ahead of the saved clock.
    batch_->clock = clock_.Now() - journal_.options_.realm_zero;
    proto::RealmCommit clock;
    clock.set_clock_us(batch_->clock.count());
    if (!journal_.options_.is_shared) runs[kRealmStream].commits += Serialized(clock);
    if (runs[kRealmStream].commits.empty()) runs.erase(kRealmStream);

    for (const auto& [stream, run] : runs) {
      (run.first ? batch_->snapshots : batch_->journal).push_back(Blob::Pack(stream, run.commits));
    }
  }

  // A batch that fails stays as it is, to be tried again: skipping it would tear the journal.
  void Write() {
    const Time began = clock_.Now();
    const absl::Status status = Timed([&] { return store_.Append(*batch_); });
    last_write_ = clock_.Now();
    journal_.last_write_took_ = last_write_ - began;
    journal_.SetFailure(status);
    has_given_up_ = IsPermanent(status);
    if (!status.ok()) return;
    batch_.reset();
    if (batch_bytes_ < journal_.options_.room.batch_bytes) journal_.behind_since_ = gathered_at_;
    RK_CHECK(batch_bytes_ <= journal_.queued_bytes_);
    journal_.queued_bytes_ -= std::exchange(batch_bytes_, 0);
    for (const auto& callback : std::exchange(on_durable_, {})) callback();
  }

  // Compacting when the journal outgrows the snapshots bounds both the file, at about twice its
  // contents, and the share of time that compaction takes.
  void TendCompaction() {
    if (const auto result = compactor_->TakeResult()) {
      RK_CHECK(compacting_ && !batch_);
      compacting_ = false;
      const absl::Status status =
          result->ok() ? Timed([&] { return store_.Compact(**result); }) : result->status();
      if (status.ok()) {
        ++journal_.compactions_;
      } else if (IsPermanent(status)) {
        Log(Severity::kError,
            "compaction failed for good, so the saved state will keep growing: {}",
            MessageOf(status));
        no_compaction_before_ = kNever;
      } else {
        Log(Severity::kError, "compaction failed, and will be tried again: {}", MessageOf(status));
        no_compaction_before_ = clock_.Now() + Milliseconds(limits::kCompactionRetryMs);
      }
      for (const auto& done : std::exchange(on_compacted_, {})) done(status);
    }
    const Store::Sizes sizes = store_.sizes();
    const Room& room = journal_.options_.room;
    const uint64_t threshold = std::max(sizes.snapshot_bytes, room.min_compaction_bytes);
    const bool due = clock_.Now() >= no_compaction_before_ && sizes.journal_bytes > threshold;
    if (!compacting_ && (TakeRequests() || due)) {
      compacting_ = true;
      folding_bytes_ = sizes.journal_bytes;
      compactor_->Request();
    }
    // In a cluster, streams may have left this node since.
    if (journal_.options_.is_shared) folding_bytes_ = std::min(folding_bytes_, sizes.journal_bytes);
    RK_CHECK(!compacting_ || folding_bytes_ <= sizes.journal_bytes);
    const uint64_t backlog = compacting_ ? sizes.journal_bytes - folding_bytes_ : 0;
    compactor_->SetHurried(backlog > std::min(threshold, room.backlog_bytes) / 2);
    // Or dungeons that keep every core busy could outrun the compactor for good.
    journal_.compaction_behind_ = backlog > room.backlog_bytes;
  }

  bool TakeRequests() {
    const std::lock_guard lock(journal_.mutex_);
    on_compacted_.swap(journal_.compaction_requests_);
    return !on_compacted_.empty();
  }

  template <class Operation>
  absl::Status Timed(Operation operation) {
    journal_.writing_since_ = clock_.Now();
    absl::Status status = operation();
    journal_.writing_since_ = kNever;
    return status;
  }

  Journal& journal_;
  Store& store_;
  const Clock& clock_;
  const std::shared_ptr<Compactor> compactor_;

  std::optional<Store::Batch> batch_;
  size_t batch_bytes_ = 0;
  std::vector<std::function<void()>> on_durable_;
  Time gathered_at_;
  Time last_write_;
  bool has_given_up_ = false;
  bool compacting_ = false;
  std::vector<std::function<void(absl::Status)>> on_compacted_;
  // The size of the journal when that compaction began.
  uint64_t folding_bytes_ = 0;
  Time no_compaction_before_ = Time::min();
};

Journal::Journal(Options options, Executor& executor)
    : options_(std::move(options)),
      writer_(executor.MakeStrand("journal")),
      compactor_(executor.MakeStrand("compactor")),
      queue_(std::make_unique<OwningQueue<Entry>>()) {}

Journal::~Journal() = default;

absl::Status Journal::Start() {
  RK_ASSIGN_OR_RETURN(auto compactor, Compactor::Start(options_.store, options_.clock,
                                                       options_.threads, compactor_, writer_));
  return writer_->Start(std::make_unique<Writer>(*this, std::move(compactor)));
}

bool Journal::has_room() const {
  return queued_bytes_ < options_.room.queued_bytes && !compaction_behind_;
}

void Journal::Append(Entry entry) {
  RK_CHECK(entry.commit.empty() || entry.dungeon != kRealmStream);
  RK_CHECK(!entry.last || (entry.dungeon != kRealmStream && entry.commit.empty() && !entry.first));
  // Only the entry that begins a stream may span two, and no dungeon writes records.
  RK_CHECK(entry.commit.empty() || entry.realm_commit.empty() || entry.first);
  RK_CHECK(entry.records.empty() || entry.dungeon == kRealmStream || entry.dungeon == kRegistrar);
  const size_t queued = queued_bytes_ += BytesOf(entry);
  if (queued == BytesOf(entry)) behind_since_ = options_.clock->Now();
  const bool urgent = !entry.on_durable.empty() || queued > options_.room.queued_bytes / 4;
  queue_->Push(std::make_unique<Entry>(std::move(entry)));
  if (!(urgent ? urgent_ : pending_).exchange(true)) writer_->Wake();
}

Duration Journal::lag() const {
  const Time since = behind_since_, now = options_.clock->Now();
  return queued_bytes_ > 0 && since < now ? now - since : Duration();
}

void Journal::WhenDurable(std::function<void()> callback) {
  Append({.on_durable = {std::move(callback)}});
}

void Journal::Compact(std::function<void(absl::Status)> done) {
  const std::lock_guard lock(mutex_);
  compaction_requests_.push_back(std::move(done));
  writer_->Wake();
}

void Journal::KeepClock(int change) {
  const int before = clock_keepers_.fetch_add(change);
  RK_CHECK(before + change >= 0);
  if (before == 0) writer_->Wake();
}

absl::Status Journal::Failure() const {
  const std::lock_guard lock(mutex_);
  if (IsPermanent(failure_)) return Within("storage has failed for good", failure_);
  return failure_.ok() ? failure_ : Unavailable("storage is failing: {}", MessageOf(failure_));
}

absl::Status Journal::Health() const {
  RK_RETURN_IF_ERROR(Failure());
  const Time since = writing_since_;
  const Duration taken = since == kNever ? Duration() : options_.clock->Now() - since;
  if (taken > kStalled) {
    return Unavailable("storage is stalled: one write has taken {} ms so far",
                       std::chrono::duration_cast<Milliseconds>(taken).count());
  }
  if (const Duration last = last_write_took_; last > kStalled) {
    return Unavailable("storage is slow: the last write took {} ms",
                       std::chrono::duration_cast<Milliseconds>(last).count());
  }
  if (compaction_behind_) {
    return Unavailable("compaction is behind by its limit of {} bytes",
                       options_.room.backlog_bytes);
  }
  if (!has_room()) {
    return Unavailable("storage is too slow: the journal's queue is at its limit of {} bytes",
                       options_.room.queued_bytes);
  }
  return absl::OkStatus();
}

void Journal::SetFailure(const absl::Status& failure) {
  const std::lock_guard lock(mutex_);
  if (failure == failure_) return;
  failure_ = failure;
  if (failure.ok()) {
    Log(Severity::kInfo, "storage works again");
  } else if (IsPermanent(failure)) {
    // A node either ends, and says why, or has left the cluster on purpose.
    if (options_.is_shared) return;
    Log(Severity::kError,
        "cannot save, and trying again would not help; what was saved is kept, so stop the daemon "
        "and run `realmctl verify`: {}",
        MessageOf(failure));
  } else {
    Log(Severity::kError, "cannot save, and will keep trying: {}", MessageOf(failure));
  }
}

}  // namespace realmkeep

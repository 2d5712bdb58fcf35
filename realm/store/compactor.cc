#include "realm/store/compactor.h"

#include <algorithm>
#include <new>
#include <string>
#include <utility>

#include "base/check.h"
#include "base/status.h"
#include "proto/serialized.h"
#include "realm/store/commit_bytes.h"
#include "realm/store/saved_realm.h"
#include "task/parallel.h"

namespace realmkeep {

// Folds a few dungeons in each turn, so that a shutdown need not wait for all of them.
class Compactor::Folder final : public Actor {
 public:
  Folder(std::shared_ptr<Compactor> owner, std::shared_ptr<Store> store,
         std::shared_ptr<Clock> clock, int threads, std::shared_ptr<Strand> writer)
      : owner_(std::move(owner)),
        store_(std::move(store)),
        clock_(std::move(clock)),
        threads_(threads),
        writer_(std::move(writer)) {}

  Time RunTurn() override {
    if (!saved_ && !TakeRequest()) return kNever;
    const Time began = clock_->Now();
    const absl::Status status = saved_ ? FoldSome() : Begin();
    if (status.ok() && !remaining_.empty()) {
      constexpr int kRestPerWork = 4;
      const Time now = clock_->Now();
      return owner_->hurried_ ? now : now + kRestPerWork * (now - began);
    }
    saved_.reset();
    remaining_.clear();
    Store::Compaction compaction = std::exchange(compaction_, {});
    {
      const std::lock_guard lock(owner_->mutex_);
      owner_->result_ =
          status.ok() ? absl::StatusOr<Store::Compaction>(std::move(compaction)) : status;
    }
    writer_->Wake();
    return kNever;
  }

 private:
  bool TakeRequest() {
    const std::lock_guard lock(owner_->mutex_);
    return std::exchange(owner_->requested_, false);
  }

  absl::Status Begin() {
    RK_CHECK(remaining_.empty() && compaction_.snapshots.empty());
    RK_ASSIGN_OR_RETURN(saved_, SavedRealm::Open(*store_));
    compaction_.position = saved_->reader().position();
    compaction_.snapshots.push_back(Blob::Pack(kRealmStream, Serialized(saved_->realm())));
    compaction_.positions[kRealmStream] = saved_->reader().PositionOf(kRealmStream);
    compaction_.dropped = saved_->DeadStreams();
    remaining_ = saved_->reader().ChangedStreams();
    std::erase_if(remaining_, [&](DungeonId stream) {
      return stream == kRealmStream || saved_->IsDead(stream);
    });
    for (const DungeonId stream : remaining_)
      compaction_.positions[stream] = saved_->reader().PositionOf(stream);
    return absl::OkStatus();
  }

  absl::Status FoldSome() {
    constexpr size_t kDungeonsPerThread = 8;
    const size_t count =
        std::min(remaining_.size(), owner_->hurried_ ? kDungeonsPerThread * threads_ : 1);
    const size_t first = compaction_.snapshots.size();
    compaction_.snapshots.resize(first + count);
    RK_RETURN_IF_ERROR(ParallelFor(count, count > 1 ? threads_ : 1, [&](size_t i) -> absl::Status {
      const DungeonId id = remaining_[remaining_.size() - 1 - i];
      RK_ASSIGN_OR_RETURN(compaction_.snapshots[first + i], Fold(id));
      return absl::OkStatus();
    }));
    remaining_.resize(remaining_.size() - count);
    return absl::OkStatus();
  }

  // This is the largest need of memory that a running realm has, and one that can wait.
  absl::StatusOr<Blob> Fold(DungeonId id) const try {
    std::string bytes;
    {
      RK_ASSIGN_OR_RETURN(const SavedDungeon dungeon, saved_->Read(id));
      bytes = SerializeCommit(*dungeon);
    }
    return Blob::Pack(id, bytes);
  } catch (const std::bad_alloc&) {
    return Unavailable("there is too little memory for a copy of a dungeon");
  }

  const std::shared_ptr<Compactor> owner_;
  const std::shared_ptr<Store> store_;
  const std::shared_ptr<Clock> clock_;
  const int threads_;
  const std::shared_ptr<Strand> writer_;

  std::optional<SavedRealm> saved_;
  std::vector<DungeonId> remaining_;
  Store::Compaction compaction_;
};

absl::StatusOr<std::shared_ptr<Compactor>> Compactor::Start(std::shared_ptr<Store> store,
                                                            std::shared_ptr<Clock> clock,
                                                            int threads,
                                                            std::shared_ptr<Strand> strand,
                                                            std::shared_ptr<Strand> writer) {
  auto compactor = std::make_shared<Compactor>();
  compactor->strand_ = std::move(strand);
  RK_RETURN_IF_ERROR(compactor->strand_->Start(std::make_unique<Folder>(
      compactor, std::move(store), std::move(clock), threads, std::move(writer))));
  return compactor;
}

void Compactor::Request() {
  {
    const std::lock_guard lock(mutex_);
    RK_CHECK(!requested_ && !result_);
    requested_ = true;
  }
  strand_->Wake();
}

std::optional<absl::StatusOr<Store::Compaction>> Compactor::TakeResult() {
  const std::lock_guard lock(mutex_);
  return std::exchange(result_, std::nullopt);
}

}  // namespace realmkeep

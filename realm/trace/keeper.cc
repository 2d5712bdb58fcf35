#include "realm/trace/keeper.h"

#include "base/log.h"
#include "base/status.h"
#include "realm/telemetry/roll_call.h"
#include "task/thread.h"

namespace realmkeep::trace {
namespace {

constexpr Milliseconds kPause{200};
constexpr std::chrono::hours kPruningPeriod{1};
constexpr size_t kRecordsPerBatch = 4096;

std::vector<Feed::Item> TakeBatch(Feed& feed) {
  std::vector<Feed::Item> batch;
  while (batch.size() < kRecordsPerBatch) {
    std::optional<Feed::Item> record = feed.Pop();
    if (!record) break;
    batch.push_back(*std::move(record));
  }
  return batch;
}

}  // namespace

absl::StatusOr<std::unique_ptr<Keeper>> Keeper::Start(Node& node, Cluster* cluster,
                                                      std::unique_ptr<Archive> archive,
                                                      Retention retention) {
  std::unique_ptr<Keeper> keeper(new Keeper(node, std::move(archive), retention));
  if (cluster != nullptr) {
    RK_ASSIGN_OR_RETURN(keeper->others_,
                        RollCall::Start(*cluster, Cluster::Topic::kTraces,
                                        [&self = *keeper] { self.FlushOwn().IgnoreError(); }));
  }
  RK_ASSIGN_OR_RETURN(keeper->thread_, StartThread("trace", [&self = *keeper] { self.Run(); }));
  return keeper;
}

Keeper::Keeper(Node& node, std::unique_ptr<Archive> archive, Retention retention)
    : node_(node), retention_(retention), archive_(std::move(archive)) {}

Keeper::~Keeper() {
  others_.reset();
  if (!thread_.joinable()) return;
  {
    const std::lock_guard lock(mutex_);
    stopping_ = true;
  }
  stop_.notify_one();
  thread_.join();
  FlushOwn().IgnoreError();
}

void Keeper::Run() {
  YieldToPlay();
  while (true) {
    FlushOwn().IgnoreError();
    std::unique_lock lock(mutex_);
    if (stop_.wait_for(lock, kPause, [this] { return stopping_; })) return;
  }
}

absl::Status Keeper::Flush() {
  RK_RETURN_IF_ERROR(FlushOwn());
  return others_ != nullptr ? Within("the latest entries may be missing", others_->Call())
                            : absl::OkStatus();
}

absl::Status Keeper::FlushOwn() {
  const std::lock_guard lock(mutex_);
  const absl::Status status = Write();
  if (!status.ok() && !is_failing_) {
    Log(Severity::kWarning, "traces are being lost: {}", MessageOf(status));
  }
  is_failing_ = !status.ok() || (is_failing_ && lost_ > 0);
  return status;
}

absl::Status Keeper::Write() {
  Feed& feed = node_.telemetry.traces;
  const Time now = node_.clock->Now();
  // No more than the feed can hold, or a busy realm could keep this from ever ending.
  for (size_t taken = 0; taken < limits::kMaxFeedRecords; taken += kRecordsPerBatch) {
    const std::vector<Feed::Item> batch = TakeBatch(feed);
    if (batch.empty() && now < next_pruning_) break;
    next_pruning_ = now + kPruningPeriod;

    if (!batch.empty()) {
      const uint64_t dropped = feed.dropped();
      const uint64_t missing = lost_ + dropped - std::exchange(dropped_, dropped);
      lost_ = missing + batch.size();
      if (absl::Status added = archive_->Add(batch, missing); !added.ok()) {
        node_.telemetry.traces_unwritten += batch.size();
        return added;
      }
      lost_ = 0;
    }
    RK_RETURN_IF_ERROR(archive_->Prune(retention_, node_.telemetry.UnixMs(now)));
  }
  return absl::OkStatus();
}

}  // namespace realmkeep::trace

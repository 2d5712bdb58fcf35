#include "realm/players/moderation/logbook.h"

#include <algorithm>
#include <iterator>
#include <span>
#include <utility>

#include "base/limits.h"
#include "base/log.h"
#include "base/status.h"
#include "base/text.h"
#include "realm/telemetry/roll_call.h"
#include "task/thread.h"

namespace realmkeep::players {
namespace {

constexpr Milliseconds kLogbookPause{200};
constexpr std::chrono::minutes kLogbookPruningPeriod{10};
// For the reports that other nodes close, or file just before they die.
constexpr Milliseconds kLogbookFollowingPeriod{800};

void LogInstead(const Deed& deed) {
  Log(Severity::kWarning, "not yet on record: {} ({}): {}", Printable(deed.who()), deed.role(),
      Printable(deed.command()));
}

void LogInstead(const Report& report) {
  Log(Severity::kWarning, "not yet on record: report {}, by {}, about {}: {}", report.number(),
      Printable(report.reporter()), report.accused(), Printable(report.reason()));
}

template <class Entry>
void AppendTo(std::vector<Entry>& all, std::vector<Entry>& more) {
  std::ranges::move(more, std::back_inserter(all));
}

}  // namespace

absl::StatusOr<std::shared_ptr<Logbook>> Logbook::Start(std::shared_ptr<LogbookStore> store,
                                                        std::shared_ptr<Clock> clock,
                                                        std::chrono::days retention) {
  std::shared_ptr<Logbook> book(new Logbook(std::move(store), std::move(clock), retention));
  RK_RETURN_IF_ERROR(book->Launch());
  return book;
}

absl::StatusOr<std::shared_ptr<Logbook>> Logbook::Share(std::shared_ptr<SharedLogbookStore> store,
                                                        std::shared_ptr<Clock> clock,
                                                        std::chrono::days retention,
                                                        Cluster& cluster, Follower follower) {
  SharedLogbookStore* const shared = store.get();
  std::shared_ptr<Logbook> book(new Logbook(std::move(store), std::move(clock), retention));
  book->shared_ = shared;
  book->follower_ = std::move(follower);
  RK_ASSIGN_OR_RETURN(book->others_,
                      RollCall::Start(cluster, Cluster::Topic::kLogbook,
                                      [&self = *book] { self.Flush().IgnoreError(); }));
  RK_RETURN_IF_ERROR(book->Launch());
  return book;
}

Logbook::Logbook(std::shared_ptr<LogbookStore> store, std::shared_ptr<Clock> clock,
                 std::chrono::days retention)
    : clock_(std::move(clock)),
      unix_epoch_(clock_->UnixEpoch()),
      retention_(retention),
      store_(std::move(store)) {}

absl::Status Logbook::Launch() {
  const std::lock_guard reading(store_mutex_);
  RK_ASSIGN_OR_RETURN(last_deed_, store_->LastDeed());
  RK_ASSIGN_OR_RETURN(thread_, StartThread("logbook", [this] { Run(); }));
  return absl::OkStatus();
}

Logbook::~Logbook() {
  {
    const std::lock_guard lock(mutex_);
    is_stopping_ = true;
  }
  wake_.notify_one();
  if (thread_.joinable()) thread_.join();
  others_.reset();
  Flush().IgnoreError();
}

int64_t Logbook::UnixMs() const {
  return std::chrono::floor<Milliseconds>(clock_->Now() - unix_epoch_).count();
}

bool Logbook::Reserve(size_t bytes, size_t limit) {
  if (bytes_ + bytes > limit) return false;
  if (bytes_ == 0) wake_.notify_one();
  bytes_ += bytes;
  return true;
}

void Logbook::Add(ChatLine line) {
  if (retention_.count() == 0) return;
  const std::lock_guard lock(mutex_);
  if (!Reserve(sizeof line + line.ByteSizeLong(), limits::kMaxUnwrittenLogbookBytes / 2)) {
    return void(++lines_left_out_);
  }
  waiting_.chat.push_back(std::move(line));
}

void Logbook::Add(Report report, Filed filed) {
  const std::lock_guard lock(mutex_);
  if (!Reserve(sizeof report + report.ByteSizeLong(), limits::kMaxUnwrittenLogbookBytes))
    return LogInstead(report);
  if (report.number() == 0) unnumbered_.push_back(std::move(filed));
  waiting_.reports.push_back(std::move(report));
}

void Logbook::Add(Deed& deed) {
  const std::lock_guard lock(mutex_);
  if (deed.number() == 0) {
    deed.set_number(++last_deed_);
    deed.set_time_ms(UnixMs());
  }
  if (!Reserve(sizeof deed + deed.ByteSizeLong(), limits::kMaxUnwrittenLogbookBytes))
    return LogInstead(deed);
  waiting_.deeds.push_back(deed);
}

void Logbook::Run() {
  YieldToPlay();
  while (true) {
    Flush().IgnoreError();
    std::unique_lock lock(mutex_);
    if (const auto filings = std::exchange(written_, {}); !filings.empty()) {
      lock.unlock();
      FlushOthers().IgnoreError();
      for (const auto& tell : filings) tell();
      lock.lock();
    }
    wake_.wait_for(lock, kLogbookPause, [this] { return is_stopping_; });
    wake_.wait_for(lock, shared_ != nullptr ? kLogbookFollowingPeriod : kLogbookPruningPeriod,
                   [this] { return is_stopping_ || bytes_ > 0 || !written_.empty(); });
    if (is_stopping_) return;
  }
}

absl::Status Logbook::Flush() {
  const std::lock_guard writing(store_mutex_);
  LogbookStore::Entries fresh;
  size_t bytes = 0;
  {
    const std::lock_guard lock(mutex_);
    std::swap(fresh, waiting_);
    bytes = bytes_;
  }
  const size_t known_deeds = unwritten_.deeds.size(), known_reports = unwritten_.reports.size();
  AppendTo(unwritten_.chat, fresh.chat);
  AppendTo(unwritten_.reports, fresh.reports);
  AppendTo(unwritten_.deeds, fresh.deeds);

  if (absl::Status added = Write(); !added.ok()) {
    if (!std::exchange(is_failing_, true))
      Log(Severity::kWarning, "the logbook cannot be written, and waits: {}", MessageOf(added));
    for (const Deed& deed : std::span(unwritten_.deeds).subspan(known_deeds)) LogInstead(deed);
    for (const Report& report : std::span(unwritten_.reports).subspan(known_reports))
      LogInstead(report);
    return added;
  }
  unwritten_ = {};
  is_failing_ = false;
  const absl::Status followed = shared_ != nullptr ? FollowReports() : absl::OkStatus();
  {
    const std::lock_guard lock(mutex_);
    AppendTo(written_, numbered_);
    numbered_.clear();
    bytes_ -= bytes;
    if (const uint64_t lost = std::exchange(lines_left_out_, 0); lost > 0)
      Log(Severity::kWarning, "the chat log lacks {} lines, as its writer fell behind", lost);
  }
  RK_RETURN_IF_ERROR(followed);
  return store_->Prune(UnixMs() - Milliseconds(retention_).count());
}

absl::Status Logbook::FlushOthers() {
  return others_ != nullptr ? others_->Call() : absl::OkStatus();
}

absl::Status Logbook::Write() {
  for (Report& report : unwritten_.reports) {
    if (report.number() != 0) continue;
    RK_ASSIGN_OR_RETURN(const uint64_t number, shared_->NextReport());
    report.set_number(number);
    const std::lock_guard lock(mutex_);
    numbered_.emplace_back([filed = std::move(unnumbered_.front()), report] { filed(report); });
    unnumbered_.pop_front();
  }
  return unwritten_.empty() ? absl::OkStatus() : store_->Add(unwritten_);
}

absl::Status Logbook::FollowReports() {
  RK_ASSIGN_OR_RETURN(std::vector<uint64_t> numbers, shared_->OpenReports());
  if (numbers == followed_) return absl::OkStatus();
  RK_ASSIGN_OR_RETURN(std::vector<Report> reports, shared_->Reports(/*closed_too=*/false));
  if (follower_(std::move(reports))) followed_ = std::move(numbers);
  return absl::OkStatus();
}

}  // namespace realmkeep::players

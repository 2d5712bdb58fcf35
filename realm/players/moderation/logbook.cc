#include "realm/players/moderation/logbook.h"

#include <algorithm>
#include <iterator>
#include <span>
#include <utility>

#include "base/limits.h"
#include "base/log.h"
#include "base/status.h"
#include "base/text.h"
#include "task/thread.h"

namespace realmkeep::players {
namespace {

constexpr Milliseconds kLogbookPause{200};
constexpr std::chrono::minutes kLogbookPruningPeriod{10};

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

absl::StatusOr<std::shared_ptr<Logbook>> Logbook::Start(LogbookFile file,
                                                        std::shared_ptr<Clock> clock,
                                                        std::chrono::days retention) {
  RK_ASSIGN_OR_RETURN(const uint64_t last_deed, file.LastDeed());
  std::shared_ptr<Logbook> book(
      new Logbook(std::move(file), std::move(clock), retention, last_deed));
  RK_ASSIGN_OR_RETURN(book->thread_, StartThread("logbook", [&self = *book] { self.Run(); }));
  return book;
}

Logbook::Logbook(LogbookFile file, std::shared_ptr<Clock> clock, std::chrono::days retention,
                 uint64_t last_deed)
    : clock_(std::move(clock)),
      unix_epoch_(clock_->UnixEpoch()),
      retention_(retention),
      file_(std::move(file)),
      last_deed_(last_deed) {}

Logbook::~Logbook() {
  if (!thread_.joinable()) return;
  {
    const std::lock_guard lock(mutex_);
    is_stopping_ = true;
  }
  wake_.notify_one();
  thread_.join();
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

void Logbook::Add(Report report) {
  const std::lock_guard lock(mutex_);
  if (!Reserve(sizeof report + report.ByteSizeLong(), limits::kMaxUnwrittenLogbookBytes))
    return LogInstead(report);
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
    wake_.wait_for(lock, kLogbookPause, [this] { return is_stopping_; });
    wake_.wait_for(lock, kLogbookPruningPeriod, [this] { return is_stopping_ || bytes_ > 0; });
    if (is_stopping_) return;
  }
}

absl::Status Logbook::Flush() {
  const std::lock_guard writing(file_mutex_);
  LogbookFile::Entries fresh;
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

  if (absl::Status added = unwritten_.empty() ? absl::OkStatus() : file_.Add(unwritten_);
      !added.ok()) {
    if (!std::exchange(is_failing_, true))
      Log(Severity::kWarning, "the logbook cannot be written, and waits: {}", MessageOf(added));
    for (const Deed& deed : std::span(unwritten_.deeds).subspan(known_deeds)) LogInstead(deed);
    for (const Report& report : std::span(unwritten_.reports).subspan(known_reports))
      LogInstead(report);
    return added;
  }
  unwritten_ = {};
  is_failing_ = false;
  {
    const std::lock_guard lock(mutex_);
    bytes_ -= bytes;
    if (const uint64_t lost = std::exchange(lines_left_out_, 0); lost > 0)
      Log(Severity::kWarning, "the chat log lacks {} lines, as its file fell behind", lost);
  }
  return file_.Prune(UnixMs() - Milliseconds(retention_).count());
}

}  // namespace realmkeep::players

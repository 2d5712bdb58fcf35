#include "realm/players/moderation/reports.h"

#include <algorithm>
#include <chrono>
#include <utility>

#include "base/limits.h"
#include "base/status.h"
#include "dungeon/kit/speech.h"

namespace realmkeep::players {
namespace {

constexpr Milliseconds kContextLife = std::chrono::hours(1);

bool IsStale(const ChatLine& line, int64_t now_ms) {
  return now_ms - line.time_ms() > kContextLife.count();
}

// What was meant for a third player alone is none of the reporter's business.
bool IsBetweenOthers(const ChatLine& line, const Report& report) {
  const auto& kinds = kit::Speaking::kKindNames;
  const bool is_private =
      line.kind() == kinds[kit::Speaking::kWhisper] || line.kind() == kinds[kit::Speaking::kOther];
  return is_private && line.to() != report.reporter() && line.to() != report.accused();
}

}  // namespace

Reports::Reports()
    : filings_(Pace(Duration(std::chrono::hours(1)) / limits::kMaxReportsPerPlayer,
                    limits::kMaxReportsPerPlayer)) {}

absl::Status Reports::Load(LogbookFile& file) {
  RK_ASSIGN_OR_RETURN(last_number_, file.LastReport());
  RK_ASSIGN_OR_RETURN(std::vector<Report> reports, file.Reports(/*closed_too=*/false));
  Replace(std::move(reports));
  return absl::OkStatus();
}

void Reports::Replace(std::vector<Report> reports) {
  open_.clear();
  for (Report& report : reports) open_[report.number()].Swap(&report);
}

void Reports::Remember(const ChatLine& line) {
  if (recent_.size() >= sweep_at_) {
    absl::erase_if(recent_,
                   [&](const auto& said) { return IsStale(said.second.back(), line.time_ms()); });
    sweep_at_ = 2 * recent_.size() + 1;
  }
  std::vector<ChatLine>& lines = recent_[line.speaker()];
  if (lines.size() == limits::kMaxContextLines) lines.erase(lines.begin());
  // Those that another node has heard may come late.
  lines.insert(std::ranges::upper_bound(lines, line.time_ms(), {}, &ChatLine::time_ms), line);
}

absl::Status Reports::TakeTurn(const std::string& reporter, Time now, const Phrasebook& phrases) {
  const auto is_theirs = [&](const auto& entry) { return entry.second.reporter() == reporter; };
  if (!filings_.Allows(reporter, now) ||
      std::ranges::count_if(open_, is_theirs) >= limits::kMaxReportsPerPlayer)
    return phrases.Refusal("moderation.report.too_many");
  if (open_.size() >= limits::kMaxOpenReports) return phrases.Refusal("moderation.report.full");
  filings_.Take(reporter, now);
  return absl::OkStatus();
}

void Reports::AddContext(Report& report) const {
  const auto lines_of = [&](const std::string& speaker) {
    const auto found = recent_.find(speaker);
    std::vector<ChatLine> lines = found != recent_.end() ? found->second : std::vector<ChatLine>();
    std::erase_if(lines, [&](const ChatLine& line) {
      return IsStale(line, report.time_ms()) || IsBetweenOthers(line, report);
    });
    return lines;
  };
  const std::vector<ChatLine> theirs = lines_of(report.accused()),
                              ours = lines_of(report.reporter());
  std::merge(theirs.begin(), theirs.end(), ours.begin(), ours.end(),
             google::protobuf::RepeatedPtrFieldBackInserter(report.mutable_context()),
             [](const ChatLine& a, const ChatLine& b) { return a.time_ms() < b.time_ms(); });
}

const Report& Reports::File(Report report) {
  report.set_number(++last_number_);
  return open_[last_number_] = std::move(report);
}

std::optional<Report> Reports::Close(uint64_t number, std::string_view by) {
  const auto entry = open_.extract(number);
  if (entry.empty()) return std::nullopt;
  entry.mapped().set_closed_by(std::string(by));
  return std::move(entry.mapped());
}

std::string Headline(const Report& report, const Phrasebook& phrases) {
  return phrases.Text("moderation.reports.entry", {{"number", report.number()},
                                                   {"reporter", report.reporter()},
                                                   {"accused", report.accused()},
                                                   {"reason", report.reason()}});
}

}  // namespace realmkeep::players

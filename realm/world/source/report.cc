#include "realm/world/source/report.h"

#include "base/limits.h"

namespace realmkeep::source {

Location Report::StartOf(std::string path) { return {&paths_.emplace_front(std::move(path))}; }

bool Report::full() const { return listed_errors_ > limits::kMaxListedErrors; }

void Report::Add(Finding finding) {
  if (!finding.warning && !outcome_.empty()) {
    finding.message += "; " + outcome_;
    finding.warning = true;
  }
  if (!finding.warning) ++errors_;
  if (full()) return;
  Repeats& repeats = repeats_[{finding.where.path, finding.message}];
  if (repeats.listed == limits::kMaxListedRepeats) {
    ++findings_[repeats.last].unlisted;
    return;
  }
  repeats = {repeats.listed + 1, findings_.size()};
  if (!finding.warning) ++listed_errors_;
  if (full()) {
    finding.message =
        fmt::format("there are more than {} errors; mend those listed to see the rest",
                    limits::kMaxListedErrors);
  }
  findings_.push_back(std::move(finding));
}

std::string Quoted(std::string_view text) {
  constexpr size_t kLongest = 200;
  if (text.size() <= kLongest) return fmt::format("\"{}\"", text);
  size_t size = kLongest;
  while (size > 0 && (text[size] & 0xC0) == 0x80) --size;
  return fmt::format("\"{}...\"", text.substr(0, size));
}

}  // namespace realmkeep::source

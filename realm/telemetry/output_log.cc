#include "realm/telemetry/output_log.h"

#include <absl/strings/str_split.h>
#include <absl/strings/strip.h>

#include <functional>
#include <span>
#include <vector>

#include "base/limits.h"
#include "base/log.h"

namespace realmkeep {

void OutputLog::Write(std::string_view dungeon, const Output& output, Time now) {
  const bool failure = output.kind == Output::kFailure;
  if (!failure && output.kind != Output::kPrint) return;
  const Severity severity = failure ? Severity::kError : Severity::kInfo;
  const uint64_t most = failure ? limits::kMaxLoggedFailures : limits::kMaxLoggedPrints;

  const size_t hash = std::hash<std::string>()(output.topic) + (failure ? 1 : 0);
  Allowance& allowance = allowances_[hash % allowances_.size()];
  Time renewed = allowance.renewed_at;
  if (now >= renewed + Milliseconds(limits::kScriptLogWindowMs) &&
      allowance.renewed_at.compare_exchange_strong(renewed, now)) {
    if (const uint64_t asked = allowance.asked.exchange(0); asked > most) {
      Log(severity, "{}: {} more lines from here were not logged", output.topic, asked - most);
    }
  }
  if (++allowance.asked > most) return;
  // Each further line is marked as one, so that no text can pass for a line of the realm's own.
  const std::string text = output.detail.empty() ? output.text : output.text + '\n' + output.detail;
  const std::vector<std::string> lines = absl::StrSplit(
      absl::StripSuffix(text, "\n"), absl::MaxSplits('\n', limits::kMaxLoggedLinesOfOutput - 1));
  Log(severity, "{}: {}: {}", dungeon, output.topic, lines.front());
  for (const std::string& line : std::span(lines).subspan(1))
    Log(severity, "{}:   | {}", dungeon, line);
}

}  // namespace realmkeep

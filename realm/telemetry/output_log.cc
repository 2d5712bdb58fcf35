#include "realm/telemetry/output_log.h"

#include <functional>

#include "base/limits.h"
#include "base/log.h"
#include "base/text.h"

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
  Log(severity, "{}: {}: {}", dungeon, output.topic, Printable(output.text));
}

}  // namespace realmkeep

#include "tools/realm-load/cluster/await.h"

#include <algorithm>
#include <atomic>
#include <csignal>
#include <string>
#include <thread>

#include "base/status.h"

namespace realmkeep::load {
namespace {

std::atomic<bool> is_interrupted = false;

}  // namespace

void HeedInterrupts() {
  for (const int signal : {SIGINT, SIGTERM})
    std::signal(signal, [](int) { is_interrupted = true; });
}

bool WasInterrupted() { return is_interrupted; }

absl::Status Rest(double seconds) {
  for (const Stopwatch watch; !is_interrupted;) {
    const double left = seconds - watch.seconds();
    if (left <= 0) return absl::OkStatus();
    std::this_thread::sleep_for(std::chrono::duration<double>(std::min(left, 0.1)));
  }
  return GiveUp("interrupted");
}

absl::Status Await(std::string_view what, absl::FunctionRef<absl::Status()> probe,
                   Patience patience) {
  for (const Stopwatch watch;;) {
    absl::Status status = probe();
    if (status.ok() || absl::IsDataLoss(status) || absl::IsCancelled(status)) return status;
    if (watch.seconds() > patience.seconds) {
      return GiveUp(
          fmt::format("waited {} s for {}: {}", patience.seconds, what, MessageOf(status)));
    }
    RK_RETURN_IF_ERROR(Rest(patience.between_tries));
  }
}

absl::Status GiveUp(std::string_view why) { return absl::CancelledError(std::string(why)); }

double Median(std::vector<double> values) {
  if (values.empty()) return 0;
  std::ranges::sort(values);
  return (values[values.size() / 2] + values[(values.size() - 1) / 2]) / 2;
}

void AddSpread(Report& report, std::string_view key, std::string_view unit,
               const std::vector<double>& values) {
  if (values.empty()) return;
  report.Add(fmt::format("{}_median_{}", key, unit), Median(values));
  report.Add(fmt::format("{}_worst_{}", key, unit), std::ranges::max(values));
}

}  // namespace realmkeep::load

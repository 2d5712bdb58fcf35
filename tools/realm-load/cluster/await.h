#pragma once

// How a trial waits, and times what it has waited for.

#include <absl/functional/function_ref.h>
#include <absl/status/status.h>

#include <chrono>
#include <string_view>
#include <vector>

#include "base/time.h"
#include "tools/realm-load/report.h"

namespace realmkeep::load {

// Has SIGINT and SIGTERM make the next wait fail, in place of ending the process.
void HeedInterrupts();
bool WasInterrupted();

absl::Status Rest(double seconds);

struct Patience {
  double seconds = 60;
  double between_tries = 0.02;
};

// Repeats `probe` until it succeeds. Damage, or what GiveUp returns, ends the wait at once.
absl::Status Await(std::string_view what, absl::FunctionRef<absl::Status()> probe,
                   Patience patience = {});
absl::Status GiveUp(std::string_view why);

// It runs from when it is made.
class Stopwatch {
 public:
  double seconds() const {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
  }

 private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

// 0 if there are none.
double Median(std::vector<double> values);

// Adds KEY_median_UNIT and KEY_worst_UNIT, unless there are no values.
void AddSpread(Report& report, std::string_view key, std::string_view unit,
               const std::vector<double>& values);

}  // namespace realmkeep::load

#include "realm/trial/couriers.h"
#include "task/parallel.h"
#include "tools/realm-load/scenarios.h"

namespace realmkeep::load {

absl::Status Soak(const SoakOptions& options, Report& report) {
  trial::CourierResult result;
  RK_RETURN_IF_ERROR(
      trial::RunCouriers({.dungeons = options.dungeons,
                          .travellers = options.travellers,
                          .workers = options.threading == "pooled" ? CoreCount() : 0,
                          .duration = Duration(static_cast<int64_t>(options.seconds * 1e6))},
                         result));
  report.Add("objects", result.objects);
  report.Add("transfers", result.transfers);
  report.Add("transfers_per_s", result.transfers / result.seconds);
  report.AddPercentiles("latency", result.latency);
  report.Add("compactions", result.compactions);
  report.Add("audits_passed", result.audits);
  return absl::OkStatus();
}

absl::Status Transfer(Report& report) {
  trial::CourierResult result;
  RK_RETURN_IF_ERROR(trial::RunCouriers(
      {.dungeons = 8, .travellers = 1000, .duration = std::chrono::seconds(4), .soak = false},
      result));
  RK_ASSIGN_OR_RETURN(const double bare, trial::MeasureBareRoundTrips(std::chrono::seconds(2)));
  report.Add("transfers_per_s", result.transfers / result.seconds);
  report.Add("bare_per_s", bare);
  report.Add("ratio", result.transfers / result.seconds / bare);
  return absl::OkStatus();
}

}  // namespace realmkeep::load

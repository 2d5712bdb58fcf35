#include <csignal>
#include <fstream>

#include "base/net/wire.h"
#include "realm/trial/rig.h"
#include "tools/realm-load/child.h"
#include "tools/realm-load/scenarios.h"
#include "tools/realm-load/town.h"

namespace realmkeep::load {
namespace {

void Summarize(const Tally& tally, const PlayersOptions& options, Report& report) {
  const auto share = [](uint64_t part, double whole) { return static_cast<double>(part) / whole; };
  const double whole_view = share(tally.entry_bytes, tally.entries);
  report.Add("bots", options.bots);
  report.Add("commands_per_s", share(tally.commands, options.seconds));
  report.Add("answers_per_s", share(tally.latency.count(), options.seconds));
  report.Add("takes_per_s", share(tally.takes, options.seconds));
  report.Add("journeys_per_s", share(tally.entries, options.seconds));
  report.AddPercentiles("latency", tally.latency);
  report.Add("packets_per_player_s", share(tally.packets, options.bots * options.seconds));
  report.Add("bytes_per_player_s",
             share(tally.packet_bytes + tally.text_bytes, options.bots * options.seconds));
  report.Add("bytes_per_packet", share(tally.packet_bytes, tally.packets));
  if (tally.entries == 0) return;
  report.Add("bytes_per_whole_view", whole_view);
  report.Add("share_of_whole_views", share(tally.packet_bytes, tally.packets * whole_view));
}

}  // namespace

absl::Status Players(const PlayersOptions& options, Report& report) {
  if (options.deaf > options.bots) return Invalid("--deaf is more than --bots");
  net::RaiseFileLimit();
  const trial::ScratchFolder scratch;
  WriteTownWorld(scratch.path() / "world", options.bots);
  if (options.recorder)
    std::ofstream(scratch.path() / "world/realm.toml", std::ios::app)
        << "recorder.enabled = true\n";
  RK_ASSIGN_OR_RETURN(const auto daemon,
                      Child::StartDaemon(scratch.path() / "world", "", scratch.path() / "log"));
  if (!daemon->IsReady(kTownPatience)) return daemon->Failure("did not start");

  Crowd crowd(options, {"ws://" + daemon->LoggedAfter("listening for http on ")});
  RK_RETURN_IF_ERROR(crowd.LogIn());
  // Until the last to log in have scattered.
  RK_RETURN_IF_ERROR(crowd.Play(std::min(options.seconds, 2.0)).status());
  const double busy_before = daemon->BusySeconds();
  RK_ASSIGN_OR_RETURN(const Tally* tally, crowd.Play(options.seconds));
  Summarize(*tally, options, report);
  report.Add("daemon_cores_busy", (daemon->BusySeconds() - busy_before) / options.seconds);
  report.Add("resident_mb", ResidentBytes(daemon->pid()) / (1 << 20));

  if (options.deaf > 0) crowd.Deafen();
  for (int spell = 1; options.deaf > 0 && spell <= 2; ++spell) {
    RK_ASSIGN_OR_RETURN(tally, crowd.Play(options.seconds));
    report.Add(fmt::format("deaf_{}_latency_p99_ms", spell),
               static_cast<double>(tally->latency.Quantile(0.99).count()) / 1000);
    report.Add(fmt::format("deaf_{}_resident_mb", spell), ResidentBytes(daemon->pid()) / (1 << 20));
  }
  return daemon->End(SIGTERM) == 0 ? absl::OkStatus() : daemon->Failure("did not stop cleanly");
}

}  // namespace realmkeep::load

#include <csignal>
#include <fstream>

#include "base/net/wire.h"
#include "realm/trial/rig.h"
#include "tools/realm-load/child.h"
#include "tools/realm-load/scenarios.h"
#include "tools/realm-load/town.h"

namespace realmkeep::load {
namespace {

constexpr Milliseconds kWalkPause{200};
constexpr std::chrono::seconds kTalkPause{2};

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
  report.Add("bytes_per_player_s", share(tally.bytes, options.bots * options.seconds));
  report.Add("bytes_per_packet", share(tally.packet_bytes, tally.packets));
  if (tally.entries == 0) return;
  report.Add("bytes_per_whole_view", whole_view);
  report.Add("share_of_whole_views", share(tally.packet_bytes, tally.packets * whole_view));
}

absl::StatusOr<std::unique_ptr<Child>> StartIn(const trial::ScratchFolder& scratch,
                                               const PlayersOptions& options) {
  const std::string program =
      options.daemon.empty() ? "realmd" : std::filesystem::absolute(options.daemon).string();
  RK_ASSIGN_OR_RETURN(auto daemon,
                      Child::Start({program, scratch.path() / "world"}, scratch.path() / "log"));
  if (!daemon->IsReady(kTownPatience)) return daemon->Failure("did not start");
  return daemon;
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
  RK_ASSIGN_OR_RETURN(const auto daemon, StartIn(scratch, options));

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

absl::Status Throng(const PlayersOptions& options, Report& report) {
  net::RaiseFileLimit();
  const trial::ScratchFolder scratch;
  WriteHallWorld(scratch.path() / "world", options.bots);
  RK_ASSIGN_OR_RETURN(const auto daemon, StartIn(scratch, options));

  Crowd crowd(options, {"ws://" + daemon->LoggedAfter("listening for http on ")});
  const auto spell = [&](const std::string& name) -> absl::Status {
    RK_RETURN_IF_ERROR(crowd.Play(std::min(options.seconds, kTalkPause.count() * 1.0)).status());
    const double busy_before = daemon->BusySeconds();
    RK_ASSIGN_OR_RETURN(const Tally* const tally, crowd.Play(options.seconds));
    const auto each = [&](uint64_t count) {
      return static_cast<double>(count) / options.seconds / options.bots;
    };
    report.Add(name + "_cores_busy", (daemon->BusySeconds() - busy_before) / options.seconds);
    report.Add(name + "_answers_per_player_s", each(tally->latency.count()));
    report.Add(name + "_moves_seen_per_player_s", each(tally->moves_seen));
    report.Add(name + "_texts_per_player_s", each(tally->texts));
    report.Add(name + "_bytes_per_player_s", each(tally->bytes));
    report.AddPercentiles(name + "_latency", tally->latency);
    return absl::OkStatus();
  };
  report.Add("bots", options.bots);
  crowd.TurnTo(Bot::Pastime::kWalk, kWalkPause);
  RK_RETURN_IF_ERROR(crowd.LogIn());
  RK_RETURN_IF_ERROR(spell("walk"));
  crowd.TurnTo(Bot::Pastime::kTalk, kTalkPause);
  RK_RETURN_IF_ERROR(spell("talk"));
  return daemon->End(SIGTERM) == 0 ? absl::OkStatus() : daemon->Failure("did not stop cleanly");
}

}  // namespace realmkeep::load

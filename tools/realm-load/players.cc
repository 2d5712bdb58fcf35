#include <csignal>
#include <fstream>

#include "base/net/wire.h"
#include "realm/trial/rig.h"
#include "tools/realm-load/bot.h"
#include "tools/realm-load/child.h"
#include "tools/realm-load/scenarios.h"

namespace realmkeep::load {
namespace {

namespace fs = std::filesystem;

constexpr int kTownDungeons = 8;
constexpr int kSide = 96;
constexpr int kLoginsAtOnce = 16;
constexpr std::chrono::seconds kTownPatience{60};

constexpr const char* kPrototypes = R"(
floor = { Name.text = "floor", Graphic = { glyph = ".", color = "gray" } }
wall = { Name.text = "wall", Graphic = { glyph = "#", color = "white" }, Obstacle = {}, Opaque = {} }
coin = { Name.text = "coin", Graphic = { glyph = "$", color = "gold" }, Portable = {} }
stairs = { Name.text = "stairs", Graphic = { glyph = ">", color = "white" } }
rat = { Name.text = "rat", Graphic = { glyph = "r", color = "brown" }, Health = {}, Wander = {} }

[player]
Graphic = { glyph = "@", color = "white" }
Obstacle = {}
Health = {}
Scatter = {}
contents = ["coin", "coin"]
)";

// All begin on one cell, so each first asks to be put somewhere else.
constexpr const char* kTownScript = R"(
local Scatter = realm.property("Scatter", {{}})
function Scatter:on_command(player, verb)
  if player ~= self.object or verb ~= "scatter" then return end
  player:transfer("d" .. math.random(0, {0} - 1), {{ math.random({1} - 2), math.random({1} - 2) }})
  player:remove("Scatter")
  return true
end
)";

// Of every thousand cells.
constexpr std::pair<char, uint64_t> kShares[] = {{'#', 50}, {'$', 10}, {'r', 3}, {'>', 2}};

char DrawCell(int x, int y, Random& random) {
  if (std::min(x, y) == 0 || std::max(x, y) == kSide - 1) return '#';
  uint64_t luck = random.Below(1000);
  for (const auto& [symbol, share] : kShares) {
    if (luck < share) return symbol;
    luck -= share;
  }
  return '.';
}

void WriteTownWorld(const fs::path& world, int bots) {
  for (const char* folder : {"prototypes", "dungeons", "scripts"})
    fs::create_directories(world / folder);
  std::ofstream(world / "realm.toml") << fmt::format(R"(name = "Bots"
players = {{ prototype = "player", dungeon = "gate", at = [0, 0] }}
listen = {{ http = "127.0.0.1:0", udp = "127.0.0.1:0" }}
limits = {{ connections = {0}, connections_per_address = {0}, new_accounts = {0} }}
)",
                                                     2 * bots + kLoginsAtOnce);
  std::ofstream(world / "prototypes/all.toml") << kPrototypes;
  std::ofstream(world / "scripts/scatter.lua") << fmt::format(kTownScript, kTownDungeons, kSide);
  std::ofstream(world / "dungeons/gate.toml") << "bounded = false\n";
  Random random(1);
  for (int dungeon = 0; dungeon < kTownDungeons; ++dungeon) {
    std::string map, stairs;
    for (int y = 0; y < kSide; ++y, map += '\n') {
      for (int x = 0; x < kSide; ++x) {
        map += DrawCell(x, y, random);
        if (map.back() != '>') continue;
        stairs += fmt::format(
            "[[object]]\nprototype = 'stairs'\nat = [{0}, {1}]\nPortal = {{ dungeon = 'd{2}', at = "
            "[{1}, {0}] }}\n",
            x, y, (dungeon + 1) % kTownDungeons);
      }
    }
    std::ofstream(world / fmt::format("dungeons/d{}.toml", dungeon))
        << "legend = { '.' = 'floor', '>' = 'floor', '#' = 'wall', '$' = ['floor', 'coin'], r = "
           "['floor', 'rat'] }\n"
        << "[[layer]]\nmap = '''\n"
        << map << "'''\n"
        << stairs;
  }
}

class Crowd {
 public:
  Crowd(const PlayersOptions& options, std::string url) : options_(options), url_(std::move(url)) {}

  absl::Status LogIn() {
    while (std::ssize(bots_) < std::min(options_.bots, kLoginsAtOnce)) AddBot();
    for (int before = -1; entered_ < options_.bots && status_.ok();) {
      if (std::exchange(before, entered_) == entered_)
        return Unavailable("only {} bots could log in", entered_);
      RunFor(kTownPatience);
    }
    return status_;
  }

  absl::StatusOr<const Tally*> Play(double seconds) {
    tally_ = std::make_unique<Tally>();
    RunFor(std::chrono::duration_cast<Duration>(std::chrono::duration<double>(seconds)));
    RK_RETURN_IF_ERROR(status_);
    return tally_.get();
  }

  void Deafen() {
    for (int i = 0; i < options_.deaf; ++i) bots_[i]->Deafen();
  }

 private:
  void AddBot() {
    const client::Connection::Options login{url_, fmt::format("bot{}", bots_.size()), "clockwork",
                                            /*create=*/true, options_.udp};
    bots_.push_back(std::make_unique<Bot>(setting_, login, bots_.size()));
  }

  void OnEntered() {
    ShowProgress(++entered_, options_.bots, "bots logged in");
    if (std::ssize(bots_) < options_.bots) AddBot();
    if (entered_ == options_.bots) loop_.Stop();
  }

  void OnClosed(const Bot& bot, std::string_view reason) {
    if (bot.deaf()) return;
    status_.Update(Unavailable("a bot was disconnected: {}", reason));
    loop_.Stop();
  }

  void RunFor(Duration duration) {
    net::Timer end(loop_);
    end.After(duration, [this] { loop_.Stop(); });
    loop_.Run();
  }

  const PlayersOptions& options_;
  const std::string url_;
  net::Loop loop_;
  std::unique_ptr<Tally> tally_ = std::make_unique<Tally>();
  const Bot::Setting setting_{loop_, tally_, Duration(std::chrono::seconds(1)) / options_.rate,
                              [this] { OnEntered(); },
                              [this](Bot& bot, std::string_view reason) { OnClosed(bot, reason); }};
  std::vector<std::unique_ptr<Bot>> bots_;
  int entered_ = 0;
  absl::Status status_;
};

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
  RK_ASSIGN_OR_RETURN(const auto daemon,
                      Child::StartDaemon(scratch.path() / "world", "", scratch.path() / "log"));
  if (!daemon->IsReady(kTownPatience)) return daemon->Failure("did not start");

  Crowd crowd(options, "ws://" + daemon->LoggedAfter("listening for http on "));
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

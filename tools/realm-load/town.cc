#include "tools/realm-load/town.h"

#include <algorithm>
#include <fstream>
#include <utility>

#include "base/limits.h"
#include "base/status.h"

namespace realmkeep::load {
namespace {

namespace fs = std::filesystem;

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
  if (std::min(x, y) == 0 || std::max(x, y) == kTownSide - 1) return '#';
  uint64_t luck = random.Below(1000);
  for (const auto& [symbol, share] : kShares) {
    if (luck < share) return symbol;
    luck -= share;
  }
  return '.';
}

}  // namespace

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
  std::ofstream(world / "scripts/scatter.lua")
      << fmt::format(kTownScript, kTownDungeons, kTownSide);
  std::ofstream(world / "dungeons/gate.toml") << "bounded = false\n";
  Random random(1);
  for (int dungeon = 0; dungeon < kTownDungeons; ++dungeon) {
    std::string map, stairs;
    for (int y = 0; y < kTownSide; ++y, map += '\n') {
      for (int x = 0; x < kTownSide; ++x) {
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

void WriteHallWorld(const fs::path& world, int bots) {
  // Nobody can be heard from farther than this, so players share cells.
  constexpr int kSide = limits::kMaxNoticeCells + 1;
  for (const char* folder : {"prototypes", "dungeons", "scripts"})
    fs::create_directories(world / folder);
  std::ofstream(world / "realm.toml") << fmt::format(R"(name = "Bots"
players = {{ prototype = "guest", dungeon = "d0", at = [1, 1], sight = {1} }}
listen = {{ http = "127.0.0.1:0" }}
limits = {{ connections = {0}, connections_per_address = {0}, new_accounts = {0} }}
)",
                                                     2 * bots + kLoginsAtOnce, kSide);
  std::ofstream(world / "prototypes/all.toml") << kPrototypes
                                               << fmt::format(R"(
[guest]
Graphic = {{ glyph = "@", color = "white" }}
Health = {{}}
Listener = {{ range = {} }}
Scatter = {{}}
)",
                                                              kSide - 1);
  std::ofstream(world / "scripts/scatter.lua") << fmt::format(kTownScript, 1, kSide + 2);
  const std::string wall(kSide + 2, '#');
  std::ofstream hall(world / "dungeons/d0.toml");
  hall << "legend = { '.' = 'floor', '#' = 'wall' }\n[[layer]]\nmap = '''\n" << wall << '\n';
  for (int y = 0; y < kSide; ++y) hall << '#' << std::string(kSide, '.') << "#\n";
  hall << wall << "\n'''\n";
}

absl::Status Crowd::LogIn() {
  while (std::ssize(bots_) < std::min(options_.bots, kLoginsAtOnce)) AddBot();
  for (int before = -1; entered_ < options_.bots && status_.ok();) {
    if (std::exchange(before, entered_) == entered_)
      return Unavailable("only {} bots could log in", entered_);
    RunFor(kTownPatience);
  }
  return status_;
}

absl::StatusOr<const Tally*> Crowd::Play(double seconds) {
  tally_ = std::make_unique<Tally>();
  RunFor(std::chrono::duration_cast<Duration>(std::chrono::duration<double>(seconds)));
  RK_RETURN_IF_ERROR(status_);
  return tally_.get();
}

void Crowd::Deafen() {
  for (int i = 0; i < options_.deaf; ++i) bots_[i]->Deafen();
}

void Crowd::AddBot() {
  const client::Connection::Options login{
      .url = urls_[bots_.size() % urls_.size()],
      .name = fmt::format("bot{}", bots_.size()),
      .password = "clockwork",
      .create = true,
      .udp = options_.udp,
      .newest_version = static_cast<uint32_t>(options_.protocol)};
  bots_.push_back(std::make_unique<Bot>(setting_, login, bots_.size()));
}

void Crowd::OnEntered() {
  ShowProgress(++entered_, options_.bots, "bots logged in");
  if (std::ssize(bots_) < options_.bots) AddBot();
  if (entered_ == options_.bots) loop_.Stop();
}

void Crowd::OnClosed(const Bot& bot, std::string_view reason) {
  if (bot.deaf()) return;
  status_.Update(Unavailable("a bot was disconnected: {}", reason));
  loop_.Stop();
}

void Crowd::RunFor(Duration duration) {
  net::Timer end(loop_);
  end.After(duration, [this] { loop_.Stop(); });
  loop_.Run();
}

}  // namespace realmkeep::load

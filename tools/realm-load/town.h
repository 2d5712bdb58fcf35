#pragma once

// The world that bots play in, and a crowd of them.

#include <absl/status/statusor.h>

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "tools/realm-load/bot.h"
#include "tools/realm-load/scenarios.h"

namespace realmkeep::load {

// They are called d0, d1 and so on. Players begin in one more, the gate.
inline constexpr int kTownDungeons = 8;
inline constexpr int kTownSide = 96;
inline constexpr int kLoginsAtOnce = 16;
inline constexpr std::chrono::seconds kTownPatience{60};

void WriteTownWorld(const std::filesystem::path& world, int bots);

// One room, in which all can see and hear each other from any two cells.
void WriteHallWorld(const std::filesystem::path& world, int bots);

// Bots, which play only during its calls, on the caller's thread.
class Crowd {
 public:
  // They take the addresses in turn.
  Crowd(const PlayersOptions& options, std::vector<std::string> urls)
      : options_(options), urls_(std::move(urls)) {}

  absl::Status LogIn();

  // The tally is good until the next call.
  absl::StatusOr<const Tally*> Play(double seconds);

  // From each bot's next command on.
  void TurnTo(Bot::Pastime pastime, Duration pause) {
    setting_.pastime = pastime;
    setting_.pause = pause;
  }

  void Deafen();

 private:
  void AddBot();
  void OnEntered();
  void OnClosed(const Bot& bot, std::string_view reason);
  void RunFor(Duration duration);

  const PlayersOptions options_;
  const std::vector<std::string> urls_;
  net::Loop loop_;
  std::unique_ptr<Tally> tally_ = std::make_unique<Tally>();
  Bot::Setting setting_{loop_,
                        tally_,
                        Duration(std::chrono::seconds(1)) / options_.rate,
                        Bot::Pastime::kRoam,
                        [this] { OnEntered(); },
                        [this](Bot& bot, std::string_view reason) { OnClosed(bot, reason); }};
  std::vector<std::unique_ptr<Bot>> bots_;
  int entered_ = 0;
  absl::Status status_;
};

}  // namespace realmkeep::load

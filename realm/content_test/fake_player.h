#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "realm/players/client.h"

namespace realmkeep::content_test {

// Six hours of a talkative world must not fill the memory.
template <class Item>
void KeepLatest(std::vector<Item>& items, Item item) {
  constexpr size_t kMost = 2000;
  if (items.size() == kMost) items.erase(items.begin(), items.begin() + kMost / 2);
  items.push_back(std::move(item));
}

// A test's connection to the real lobby. It has a screen, so that it need acknowledge nothing.
struct FakePlayer final : players::Client {
  std::optional<command::Screen> screen() const override { return command::Screen(); }
  bool carries_on() const override { return is_back_from_restart; }
  void OnSeated() override { is_seated = true; }
  void OnRoom() override {}
  void Tell(std::string text, uint32_t /*refused*/) override {
    if (!text.empty()) KeepLatest(told, std::move(text));
  }
  void Decline(std::string_view why, uint32_t /*command*/) override { refusal = why; }
  void Show(std::string /*view*/) override {}
  void ShowMenu(const protocol::Menu& shown) override { menu = shown; }
  void ShowCue(const protocol::Cue& cue, const std::string& words) override {
    KeepLatest(cues, {cue, words});
  }
  void Dismiss(std::string reason) override { goodbye = std::move(reason); }

  bool is_playing() const { return !goodbye; }

  // Of its account.
  std::string name;
  bool is_seated = false;
  bool is_back_from_restart = false;
  // Why it is not playing, if it is not.
  std::optional<std::string> goodbye;
  // Of its last command.
  std::optional<std::string> refusal;
  protocol::Menu menu;
  std::vector<std::string> told;
  // Each with what telnet says of it.
  std::vector<std::pair<protocol::Cue, std::string>> cues;
};

}  // namespace realmkeep::content_test

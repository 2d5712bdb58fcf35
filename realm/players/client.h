#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "dungeon/border/voice.h"
#include "dungeon/command/picture.h"

namespace realmkeep::players {

// A player's connection, as the lobby sees it. No call may call the lobby back but OnRoom.
class Client {
 public:
  virtual ~Client() = default;

  // Nothing for a client that wants ghosts.
  virtual std::optional<command::Screen> screen() const = 0;

  // Its character has a seat, from which views will come.
  virtual void OnSeated() = 0;

  // It has fewer commands waiting than before.
  virtual void OnRoom() = 0;

  // The only control character in the text is the line feed.
  virtual void Tell(std::string text, uint32_t refused) = 0;
  virtual void Quote(std::string text, const Voice& /*voice*/) { Tell(std::move(text), 0); }
  virtual void Show(std::string view) = 0;

  // The lobby has done with it.
  virtual void Dismiss(std::string reason) = 0;
};

}  // namespace realmkeep::players

#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "dungeon/command/command.h"
#include "proto/chains.pb.h"
#include "proto/protocol.pb.h"

namespace realmkeep {

using Guesses = std::shared_ptr<const std::vector<chains::Guess>>;

// A command that waits in the lobby for its turn.
struct Order {
  uint32_t number = 0;
  // With no verb there is nothing to do but answer. It has no objects yet.
  command::Command command;
  // Ghosts, and the scene and the last packet that the client had when it named them.
  std::vector<uint32_t> ghosts;
  uint32_t scene = 0;
  uint32_t seen = 0;
  // Null for none. They are checked once the command has been carried out.
  Guesses guesses;

  // To the open menu, in place of the command.
  std::optional<protocol::Answer> answer;
  // The line, if a person typed it. It is an answer if the menu that is open by its turn can take
  // it as one, and otherwise the command counts.
  std::string typed;
  // In place of the command.
  std::optional<protocol::AccountChange> account_change;
  // The lobby sets this.
  Time submitted;
  bool is_on_record = false;
};

}  // namespace realmkeep

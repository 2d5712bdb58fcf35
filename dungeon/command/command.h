#pragma once

#include <absl/status/status.h>

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "dungeon/command/words.h"
#include "dungeon/game_object.h"

namespace realmkeep::command {

// Each may do all that those before it may.
enum class Role : uint8_t { kPlayer, kBuilder, kAdmin };
inline constexpr std::string_view kRoleNames[] = {"player", "builder", "admin"};

inline std::string_view NameOf(Role role) { return kRoleNames[static_cast<size_t>(role)]; }

inline constexpr int kUsualSightCells = 10;

// What a player asks of its character.
struct Command {
  Words words;
  Role role = Role::kPlayer;
  int sight = kUsualSightCells;
  // In place of the things that the text would name. One that resolves to nothing is refused.
  std::vector<GameObject> objects;
  // The character of the account that the text names: dungeons know no accounts.
  ObjectId addressee;
  // From a client that predicts interactions: see chains::Input. Otherwise the serial is 0.
  uint32_t serial = 0;
  uint32_t held_ms = 0;
  // If not null, a step leaves its outcome here.
  std::optional<MoveResult>* step = nullptr;
};

// Offers it to the handlers of kit::Commanded. Failing those it carries out the declared command of
// that name, or else the standard one, if the character is in a position to. A refusal is fit to
// show, or empty if the player has been told enough. The code is `Unimplemented` if it is left to
// the realm.
absl::Status Obey(GameObject character, const Command& command);

// Whether Obey has refused it because nobody knows its verb.
bool IsUnknownCommand(const absl::Status& refusal);

// The word of a command that should be an account's name; empty if there is none.
std::string AddresseeIn(const Words& words);

}  // namespace realmkeep::command

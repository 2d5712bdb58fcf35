#include "realm/players/player_input.h"

#include <utility>

#include "proto/fields.h"

namespace realmkeep::players {

proto::Input InputFor(const Account& account) {
  proto::Input input;
  SetId(CharacterOf(account), *input.mutable_player()->mutable_character());
  return input;
}

void AddScreen(const Client& client, proto::PlayerInput& input) {
  const std::optional<command::Screen> screen = client.screen();
  if (!screen) return;
  input.mutable_screen()->set_columns(screen->columns);
  input.mutable_screen()->set_rows(screen->rows);
  input.mutable_screen()->set_colored(screen->colored);
}

void AddGuesses(const Guesses& guesses, proto::PlayerInput& input) {
  if (guesses != nullptr) input.mutable_guesses()->Add(guesses->begin(), guesses->end());
}

void AddOrder(Order order, proto::PlayerInput& input) {
  proto::PlayerInput::Command& command = *input.mutable_command();
  command.set_number(order.number);
  command.set_verb(std::move(order.command.words.verb));
  command.set_text(std::move(order.command.words.text));
  command.set_role(static_cast<uint32_t>(order.command.role));
  if (order.command.addressee) SetId(order.command.addressee, *command.mutable_addressee());
  command.set_serial(order.command.serial);
  command.set_held_ms(order.command.held_ms);
  command.mutable_ghosts()->Add(order.ghosts.begin(), order.ghosts.end());
  command.set_scene(order.scene);
  command.set_seen(order.seen);
  AddGuesses(order.guesses, input);
}

}  // namespace realmkeep::players

#pragma once

// Builds the Inputs that the lobby sends to dungeons.

#include "proto/input.pb.h"
#include "realm/players/accounts.h"
#include "realm/players/client.h"
#include "realm/players/order.h"

namespace realmkeep::players {

proto::Input InputFor(const Account& account);
void AddScreen(const Client& client, proto::PlayerInput& input);
void AddGuesses(const Guesses& guesses, proto::PlayerInput& input);
void AddOrder(Order order, proto::PlayerInput& input);

}  // namespace realmkeep::players

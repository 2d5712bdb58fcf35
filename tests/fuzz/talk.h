#pragma once

#include <functional>
#include <string_view>
#include <vector>

#include "realm/gateway/conversations.h"

namespace realmkeep::fuzz {

using Opener = std::function<std::shared_ptr<gateway::Conversation>(gateway::Conversation::Setting,
                                                                    const RealmDirectory&)>;

// Has one connection say each of `messages` to a new simulated realm, which has the account "ann"
// with the password "secret". Returns what the realm wrote. Aborts unless every character is out of
// play once the connection has closed.
std::vector<std::string> Talk(const Opener& open, const std::vector<std::string_view>& messages);

}  // namespace realmkeep::fuzz

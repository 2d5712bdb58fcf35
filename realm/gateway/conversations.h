#pragma once

// The two languages that the gateway speaks.

#include <functional>
#include <memory>

#include "realm/directory/realm_directory.h"
#include "realm/gateway/conversation.h"
#include "realm/gateway/telnet.h"

namespace realmkeep::gateway {

// With a person. It writes its greeting at once. `describe` is for a client that asks by MSSP.
std::shared_ptr<Conversation> TalkTelnet(Conversation::Setting setting,
                                         const RealmDirectory& directory,
                                         std::function<Listing()> describe);

enum class Transport : uint8_t { kWebSocket, kUdp };

// With a client, in proto/protocol.proto. `udp_port` is 0 if there is none to give tickets for.
std::shared_ptr<Conversation> TalkProtocol(Conversation::Setting setting, Transport transport,
                                           uint16_t udp_port);

}  // namespace realmkeep::gateway

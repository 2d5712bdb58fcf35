// The input is a client's messages, each after a byte that gives its length.

#include "base/check.h"
#include "base/text.h"
#include "proto/protocol.pb.h"
#include "tests/fuzz/talk.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  namespace gateway = realmkeep::gateway;
  const std::string_view input(reinterpret_cast<const char*>(data), size);
  std::vector<std::string_view> messages;
  for (size_t at = 0; at < size; at += 1 + data[at])
    messages.push_back(input.substr(at + 1, data[at]));
  for (const auto transport : {gateway::Transport::kWebSocket, gateway::Transport::kUdp}) {
    const auto open = [&](gateway::Conversation::Setting setting,
                          const realmkeep::RealmDirectory&) {
      return TalkProtocol(std::move(setting), transport, /*udp_port=*/1);
    };
    for (const std::string& output : realmkeep::fuzz::Talk(open, messages)) {
      realmkeep::protocol::ServerMessage message;
      RK_CHECK(message.ParseFromString(output));
      std::string text = message.text().text() + message.goodbye().reason();
      std::erase(text, '\n');
      RK_CHECK(realmkeep::Printable(text) == text);
    }
  }
  return 0;
}

#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

#include "proto/display.pb.h"
#include "proto/input.pb.h"
#include "realm/gateway/telnet.h"

namespace realmkeep::gateway {

// The game's state as GMCP messages, which docs/telnet.md lists. It remembers the state, for a
// client that asks for a module later, and makes JSON only for one that wants it.
class Gmcp {
 public:
  explicit Gmcp(Telnet& telnet) : telnet_(telnet) {}

  // Deals with what the client has sent, and sends the state that it now lacks.
  void Read();

  void SetName(const std::string& name);
  void SetSituation(const proto::Situation& situation);
  void SetPanel(const protocol::Panel& panel);
  void SetMenu(const protocol::Menu& menu);

  void SendSpeech(std::string_view channel, std::string_view talker, std::string_view text);
  void SendGoodbye(std::string_view reason);

 private:
  enum Kind : uint8_t { kName, kVitals, kRoom, kPanel, kMenu, kSpeech };

  struct Topic {
    std::string_view name;
    bool is_wanted = true;
    // Makes the JSON of the present state. Null if there is none.
    std::function<std::string()> write;
    // Whether `write` may now give something other than `sent`.
    bool is_stale = false;
    std::string sent;
  };

  void Hear(std::string_view message);
  void Want(std::string_view module, bool is_wanted);
  void Set(Kind kind, std::function<std::string()> write);
  void Publish(Topic& topic);

  Telnet& telnet_;
  // By kind.
  std::array<Topic, 6> topics_{{{"Char.Name"},
                                {"Char.Vitals"},
                                {"Room.Info"},
                                {"Realmkeep.Panel"},
                                {"Realmkeep.Menu"},
                                {"Comm.Channel.Text"}}};
};

}  // namespace realmkeep::gateway

#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "base/net/loop.h"
#include "client/view.h"

namespace realmkeep::client {

// A player's connection to a realm. It belongs to its loop's thread, and closes when it is
// destroyed.
class Connection {
 public:
  struct Options {
    // "ws://host:port", or with TLS "wss://host:port".
    std::string url;
    std::string name;
    std::string password;
    // Make the account first.
    bool create = false;
    // Log in over the WebSocket, and then play over UDP.
    bool udp = false;
    // A PEM file of those who may vouch for the server; empty for the system's.
    std::string authorities;
    // Ask for a token in the welcome. One from an earlier welcome may take the password's place.
    bool want_token = false;
    std::string token;
    // The `login` of an earlier welcome. This one is then refused if a later has the character.
    uint64_t resumes = 0;
    // Of the protocol. The handlers and the view get the same from each.
    uint32_t newest_version = protocol::VERSION_2;
  };

  // Any may be null. They are called by the loop, and may use the connection or destroy it.
  struct Handlers {
    std::function<void(const protocol::Welcome&)> on_welcome;
    // The view has taken it in.
    std::function<void(const protocol::Packet&)> on_packet;
    std::function<void(const protocol::Text&)> on_text;
    // The last call: why it could not log in, or why it has ended.
    std::function<void(std::string_view reason)> on_closed;
    // A menu with the serial 0 says that none is open. `menu` and `panel` have these two by then.
    std::function<void(const protocol::Menu&)> on_menu;
    std::function<void(const protocol::Panel&)> on_panel;
    std::function<void(const protocol::Cue&)> on_cue;
  };

  // It waits only to look up the host's name.
  Connection(net::Loop& loop, Options options, Handlers handlers);
  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;
  ~Connection();

  // Sends a line as a person would type it, with the indexes of ghosts in place of any things that
  // it would name. Returns its number, for View::answered and Text::refused. One that is given
  // before the welcome waits for that.
  uint32_t Command(std::string_view line, const std::vector<uint32_t>& objects = {});

  // These answer the open menu, and return a number as Command does. Choices count from 1, and an
  // entry is an amount in digits, or a line.
  uint32_t Choose(uint32_t choice);
  uint32_t Enter(std::string_view entry);
  uint32_t CloseMenu();

  const View& view() const;
  // The latest of each. The menu's serial is 0 while none is open.
  const protocol::Menu& menu() const;
  const protocol::Panel& panel() const;

  // The character's ghost; null until it has come.
  const protocol::Ghost* self() const;

  // Of messages, without what the transport adds.
  uint64_t bytes_received() const;

  // Leaves what comes unread, or over UDP ignores it. The server drops one that stays so too long.
  void SetPaused(bool paused);

 private:
  class Line;

  const std::shared_ptr<Line> line_;
};

}  // namespace realmkeep::client

#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <string>

#include "base/histogram.h"
#include "base/random.h"
#include "client/connection.h"

namespace realmkeep::load {

// What bots have seen, all together.
struct Tally {
  // From sending a command to the packet that answers it.
  Histogram latency;
  uint64_t commands = 0;
  uint64_t packets = 0;
  // Of all messages, and of those that are packets.
  uint64_t bytes = 0;
  uint64_t packet_bytes = 0;
  uint64_t texts = 0;
  // How often a bot has seen that a ghost other than its own has moved.
  uint64_t moves_seen = 0;
  uint64_t takes = 0;
  // Dungeons entered, and the bytes that it took to have a whole view of each.
  uint64_t entries = 0;
  uint64_t entry_bytes = 0;
};

// A player that walks, talks, loots and takes what portals it comes upon, or else does only one
// thing. It gives commands at a steady rate, whether or not the last has been answered.
class Bot {
 public:
  enum class Pastime : uint8_t { kRoam, kWalk, kTalk };

  struct Setting {
    net::Loop& loop;
    // It counts into whichever this points to.
    const std::unique_ptr<Tally>& tally;
    Duration pause;
    Pastime pastime;
    std::function<void()> on_entered;
    std::function<void(Bot&, std::string_view reason)> on_closed;
  };

  Bot(const Setting& setting, client::Connection::Options options, uint64_t seed);

  // From now on it reads nothing, but goes on giving commands.
  void Deafen();
  bool deaf() const { return deaf_; }

 private:
  void OnPacket(const protocol::Packet& packet);
  // Those that have come since the last call.
  uint64_t CountBytes();
  void Act(Time due);
  uint32_t Choose();
  uint32_t Walk(Position from);

  const Setting& setting_;
  Random random_;
  net::Timer timer_;
  Duration pause_ = setting_.pause;
  std::deque<std::pair<uint32_t, Time>> unanswered_;
  size_t heading_ = 0;
  uint32_t scene_ = 0;
  // Of this scene so far, until the view is whole.
  std::optional<uint64_t> entry_bytes_;
  uint64_t bytes_counted_ = 0;
  bool deaf_ = false;
  client::Connection connection_;
};

}  // namespace realmkeep::load

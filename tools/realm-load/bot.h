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
  uint64_t packet_bytes = 0;
  uint64_t text_bytes = 0;
  uint64_t takes = 0;
  // Dungeons entered, and the bytes that it took to have a whole view of each.
  uint64_t entries = 0;
  uint64_t entry_bytes = 0;
};

// A player that walks, talks, loots and takes what portals it comes upon. It gives commands at a
// steady rate, whether or not the last has been answered.
class Bot {
 public:
  struct Setting {
    net::Loop& loop;
    // It counts into whichever this points to.
    const std::unique_ptr<Tally>& tally;
    Duration pause;
    std::function<void()> on_entered;
    std::function<void(Bot&, std::string_view reason)> on_closed;
  };

  Bot(const Setting& setting, client::Connection::Options options, uint64_t seed);

  // From now on it reads nothing, but goes on giving commands.
  void Deafen();
  bool deaf() const { return deaf_; }

 private:
  void OnPacket(const protocol::Packet& packet);
  void Act(Time due);
  uint32_t Choose();
  uint32_t Walk(Position from);

  const Setting& setting_;
  Random random_;
  net::Timer timer_;
  std::deque<std::pair<uint32_t, Time>> unanswered_;
  size_t heading_ = 0;
  uint32_t scene_ = 0;
  // Of this scene so far, until the view is whole.
  std::optional<uint64_t> entry_bytes_;
  bool deaf_ = false;
  client::Connection connection_;
};

}  // namespace realmkeep::load

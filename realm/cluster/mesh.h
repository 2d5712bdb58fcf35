#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "realm/cluster/life.h"
#include "realm/cluster/link.h"
#include "realm/cluster/loop.h"
#include "realm/store/journal.h"

namespace realmkeep::cluster {

// This node's messages to and from the others. It belongs to the exchange's thread, and keeps two
// of the rules that the promise rests on:
//
//   - What speaks of saved state leaves only once all before it is durable.
//   - A message is not delivered until this node knows the realm as far as its sender did. So a
//     fenced node learns of its end before it hears from its successor.
class Mesh {
 public:
  using Receiver = std::function<void(uint32_t from, proto::NodeMessage& message)>;

  Mesh(Life& life, Loop& loop, Journal& journal, Receiver receiver);
  ~Mesh();

  // The realm has come to `version`, with these nodes. Returns those that have been fenced since,
  // from which nothing more is delivered.
  std::vector<uint32_t> Meet(std::span<const proto::NodeRecord> nodes, uint64_t version);
  // Call this once all else is up to that version.
  void DeliverHeld();

  // To a node that is not live, nothing is sent.
  void Send(uint32_t node, const proto::NodeMessage& message);
  void SendWhenDurable(uint32_t node, const proto::NodeMessage& message);

  // At the end of each turn. It says when to call it next.
  Time Flush();

  // The other live nodes; and those of them that have been silent for so long.
  std::vector<uint32_t> Peers() const;
  std::vector<uint32_t> SilentFor(Duration silence) const;

 private:
  struct Peer {
    Link link;
    // Each message, after the version that its sender knew.
    std::deque<std::pair<uint64_t, std::string>> held;
    // A node that is joining need not speak yet.
    bool is_up = false;
    Time heard_at;
  };
  using Messages = std::vector<std::pair<uint32_t, std::string>>;

  void OnFrame(uint32_t from, const std::string& bytes);
  void Deliver(uint32_t from, Peer& peer);
  void Queue(Messages messages);

  Life& life_;
  Loop& loop_;
  Journal& journal_;
  const Receiver receiver_;

  uint64_t version_ = 0;
  std::map<uint32_t, Peer> peers_;
  std::vector<proto::NodeRecord> met_;
  // Those of this turn, and how many earlier turns' are still waiting for the journal.
  Messages undurable_;
  size_t turns_waiting_ = 0;
  Time heartbeat_at_;
};

}  // namespace realmkeep::cluster

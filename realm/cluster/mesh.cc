#include "realm/cluster/mesh.h"

#include <algorithm>

#include "base/limits.h"
#include "base/log.h"
#include "proto/serialized.h"

namespace realmkeep::cluster {

Mesh::Mesh(Life& life, Loop& loop, Journal& journal, Receiver receiver)
    : life_(life), loop_(loop), journal_(journal), receiver_(std::move(receiver)) {
  life_.setup.network->Open(
      life_.boot(),
      loop_.Here([this](uint32_t from, const std::string& bytes) { OnFrame(from, bytes); }));
}

Mesh::~Mesh() { life_.setup.network->Close(); }

std::vector<uint32_t> Mesh::Meet(std::span<const proto::NodeRecord> nodes, uint64_t version) {
  version_ = version;
  // Which tells the others of this version at once.
  heartbeat_at_ = {};

  std::vector<proto::NodeRecord> live;
  for (const proto::NodeRecord& node : nodes) {
    if (node.state() == proto::NodeRecord::FENCED || node.boot() == life_.boot()) continue;
    live.push_back(node);
    Peer& peer = peers_[node.boot()];
    if (!peer.is_up) peer.heard_at = loop_.now();
    peer.is_up = node.state() != proto::NodeRecord::JOINING;
  }
  std::vector<uint32_t> fenced = Peers();
  std::erase_if(fenced, [&](uint32_t node) {
    return std::ranges::count(live, node, &proto::NodeRecord::boot) > 0;
  });
  for (const uint32_t node : fenced) peers_.erase(node);

  if (!std::ranges::equal(live, met_, {}, &proto::NodeRecord::boot, &proto::NodeRecord::boot)) {
    met_ = std::move(live);
    life_.setup.network->Meet(met_);
  }
  return fenced;
}

void Mesh::DeliverHeld() {
  for (auto& [node, peer] : peers_) Deliver(node, peer);
}

void Mesh::OnFrame(uint32_t from, const std::string& bytes) {
  proto::Frame frame;
  if (!frame.ParseFromString(bytes) || frame.era() != life_.identity.era) return;
  life_.HearOf(frame.version());
  const auto found = peers_.find(from);
  if (found == peers_.end()) return;
  Peer& peer = found->second;
  peer.heard_at = loop_.now();
  for (std::string& message : peer.link.Take(frame, loop_.now()))
    peer.held.emplace_back(frame.version(), std::move(message));
  Deliver(from, peer);
}

void Mesh::Deliver(uint32_t from, Peer& peer) {
  for (; !peer.held.empty() && peer.held.front().first <= version_; peer.held.pop_front()) {
    proto::NodeMessage message;
    if (message.ParseFromString(peer.held.front().second)) {
      receiver_(from, message);
    } else {
      Log(Severity::kError, "a message from another node is unreadable, and was dropped");
    }
  }
}

void Mesh::Send(uint32_t node, const proto::NodeMessage& message) {
  if (const auto peer = peers_.find(node); peer != peers_.end())
    peer->second.link.Queue(Serialized(message));
}

void Mesh::SendWhenDurable(uint32_t node, const proto::NodeMessage& message) {
  undurable_.emplace_back(node, Serialized(message));
}

void Mesh::Queue(Messages messages) {
  for (auto& [node, message] : messages) {
    if (const auto peer = peers_.find(node); peer != peers_.end())
      peer->second.link.Queue(std::move(message));
  }
}

Time Mesh::Flush() {
  if (turns_waiting_ == 0 && journal_.queued_bytes() == 0) Queue(std::exchange(undurable_, {}));
  if (!undurable_.empty()) {
    ++turns_waiting_;
    journal_.WhenDurable(
        loop_.Here([this, messages = std::make_shared<Messages>(std::exchange(undurable_, {}))] {
          --turns_waiting_;
          Queue(std::move(*messages));
        }));
  }

  const bool beats = loop_.now() >= heartbeat_at_;
  const uint64_t version = std::max<uint64_t>(version_, life_.saved_version);
  for (auto& [node, peer] : peers_) {
    for (auto frame = peer.link.NextFrame(beats); frame; frame = peer.link.NextFrame(false)) {
      frame->set_era(life_.identity.era);
      frame->set_version(version);
      life_.setup.network->Send(node, Serialized(*frame));
    }
  }
  if (beats) {
    heartbeat_at_ = loop_.now() + Milliseconds(limits::kRenewalMs);
    life_.SetUnreachable(SilentFor(Milliseconds(limits::kMaxPeerSilenceMs)));
  }
  return heartbeat_at_;
}

std::vector<uint32_t> Mesh::Peers() const {
  std::vector<uint32_t> nodes;
  for (const auto& [node, peer] : peers_) nodes.push_back(node);
  return nodes;
}

std::vector<uint32_t> Mesh::SilentFor(Duration silence) const {
  std::vector<uint32_t> nodes;
  for (const auto& [node, peer] : peers_) {
    if (peer.is_up && loop_.now() > peer.heard_at + silence) nodes.push_back(node);
  }
  return nodes;
}

}  // namespace realmkeep::cluster

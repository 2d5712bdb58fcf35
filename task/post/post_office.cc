#include "task/post/post_office.h"

#include <algorithm>
#include <map>
#include <utility>

#include "base/check.h"
#include "base/status.h"
#include "proto/post.pb.h"

namespace realmkeep {

void PostOffice::Peer::CheckInvariants() const {
  RK_CHECK(released <= cleared && cleared <= posted && posted <= placed && placed <= given);
  RK_CHECK((outbox != nullptr ? outbox->size() : 0) == given - cleared);
  RK_CHECK(receiver != nullptr || released == given);
}

PostOffice::PostOffice(std::shared_ptr<Port> port, const Directory& directory, Room room)
    : port_(std::move(port)), directory_(directory), room_(room) {}

absl::Status PostOffice::Restore(const proto::PostCommit& saved) {
  for (const proto::PeerCounts& entry : saved.peers()) {
    Peer& peer = PeerOf(DungeonId{entry.peer()});
    peer.given = peer.posted = peer.released = peer.cleared = entry.cleared();
    peer.placed = entry.given();
    peer.taken = entry.taken();
  }
  for (const proto::Envelope& envelope : saved.sent()) {
    Peer& peer = PeerOf(DungeonId{envelope.receiver()});
    if (envelope.number() != peer.given + 1) {
      return Damaged("its outbox lacks envelope {} for dungeon {}", peer.given + 1,
                     envelope.receiver());
    }
    Enqueue(peer, envelope);
  }
  for (const auto& [id, peer] : peers_) {
    if (peer->given != peer->placed) return Damaged("its outbox lacks envelopes");
  }
  return absl::OkStatus();
}

std::vector<PostOffice::Peer*> PostOffice::Creditors() const {
  std::vector<Peer*> creditors;
  for (const auto& [id, peer] : peers_) {
    if (peer->outbox != nullptr) creditors.push_back(peer.get());
  }
  std::ranges::sort(creditors, {}, &Peer::id);
  return creditors;
}

absl::Status PostOffice::Resume() {
  for (Peer* peer : Creditors()) {
    // A stop is journalled only once nothing is in flight, so the receiver must be running.
    peer->receiver = directory_.PortOf(peer->id);
    if (peer->receiver == nullptr) {
      return Damaged("it has envelopes for dungeon {}, which is not running",
                     static_cast<uint32_t>(peer->id));
    }
    for (size_t i = 0; i < peer->outbox->size(); ++i) peer->receiver->AdmitAnswer();
    peer->epoch = peer->receiver->epoch();
    PostWhatFits(*peer);
  }
  return absl::OkStatus();
}

Time PostOffice::FollowReceivers(Time now) {
  constexpr Milliseconds kPause{100};
  if (outbox_size_ == 0) return kNever;
  if (now < follow_at_) return follow_at_;
  for (Peer* peer : Creditors()) {
    const uint64_t epoch = peer->receiver->epoch();
    if (std::exchange(peer->epoch, epoch) == epoch) continue;
    peer->posted = peer->cleared;
    PostWhatFits(*peer);
  }
  return follow_at_ = now + kPause;
}

void PostOffice::Leave() {
  RK_CHECK(changed_.empty());
  for (const Peer* peer : Creditors()) peer->receiver->Release(peer->given - peer->released);
}

absl::Status PostOffice::Send(DungeonId receiver, std::string payload) {
  if (outbox_size_ >= room_.outbox) {
    return Unavailable("the outbox is at its limit of {} envelopes", room_.outbox);
  }
  std::shared_ptr<Port> port = directory_.PortOf(receiver);
  if (port == nullptr || !port->Admit()) return Refused("it is stopped");
  Address(std::move(port), std::move(payload));
  return absl::OkStatus();
}

void PostOffice::SendOrQueue(DungeonId receiver, std::string payload) {
  std::shared_ptr<Port> port = directory_.PortOf(receiver);
  RK_CHECK(port != nullptr);
  port->AdmitAnswer();
  Address(std::move(port), std::move(payload));
}

void PostOffice::Address(std::shared_ptr<Port> receiver, std::string payload) {
  Peer& peer = PeerOf(receiver->id());
  // A port cannot give way to another while envelopes are in flight towards it.
  RK_CHECK(peer.receiver == nullptr || peer.receiver == receiver);
  if (peer.outbox == nullptr) peer.epoch = receiver->epoch();
  peer.receiver = std::move(receiver);
  ++traffic_;
  proto::Envelope envelope;
  envelope.set_receiver(static_cast<uint32_t>(peer.id));
  envelope.set_number(peer.given + 1);
  envelope.set_payload(std::move(payload));
  Enqueue(peer, std::move(envelope));
  MarkChanged(peer);
}

void PostOffice::Cut(proto::PostCommit& commit) {
  for (const Peer* peer : changed_) {
    peer->CheckInvariants();
    for (uint64_t number = peer->placed + 1; number <= peer->given; ++number) {
      *commit.add_sent() = (*peer->outbox)[number - peer->cleared - 1];
    }
    proto::PeerCounts& entry = *commit.add_peers();
    entry.set_peer(static_cast<uint32_t>(peer->id));
    entry.set_given(peer->given);
    entry.set_cleared(peer->cleared);
    entry.set_taken(peer->taken);
  }
}

void PostOffice::OnPlaced() {
  for (Peer* peer : changed_) {
    peer->changed = false;
    peer->placed = peer->given;
    PostWhatFits(*peer);
    if (peer->released < peer->cleared) {
      peer->receiver->Release(peer->cleared - std::exchange(peer->released, peer->cleared));
      if (peer->outbox == nullptr) peer->receiver.reset();
    }
    if (std::exchange(peer->is_owed_answer, false)) PostAnswer(*peer);
    peer->CheckInvariants();
  }
  changed_.clear();
}

// Each answer replies to at least one posted envelope, which bounds their share of the room.
void PostOffice::PostAnswer(const Peer& peer) {
  // One that has stopped had all its answers, and only repeated itself after a crash.
  const std::shared_ptr<Port> sender = directory_.PortOf(peer.id);
  if (sender == nullptr) return;
  proto::Input input;
  input.mutable_post_answer()->set_receiver(static_cast<uint32_t>(port_->id()));
  input.mutable_post_answer()->set_taken(peer.taken);
  sender->PostReserved(MakeTask(Share(std::move(input))));
}

void PostOffice::Forget(DungeonId id) {
  const auto peer = peers_.extract(id);
  RK_CHECK(peer.empty() || (!peer.mapped()->changed && peer.mapped()->outbox == nullptr));
}

PostOffice::Peer& PostOffice::PeerOf(DungeonId id) {
  std::unique_ptr<Peer>& peer = peers_[id];
  if (peer == nullptr) peer = std::make_unique<Peer>(Peer{.id = id});
  return *peer;
}

void PostOffice::MarkChanged(Peer& peer) {
  if (!std::exchange(peer.changed, true)) changed_.push_back(&peer);
}

void PostOffice::Enqueue(Peer& peer, proto::Envelope envelope) {
  if (peer.outbox == nullptr) peer.outbox = std::make_unique<std::deque<proto::Envelope>>();
  peer.outbox->push_back(std::move(envelope));
  ++peer.given;
  ++outbox_size_;
}

// What does not fit follows in order, as answers make room.
void PostOffice::PostWhatFits(Peer& peer) {
  const uint64_t last = std::min(peer.placed, peer.cleared + room_.posted);
  if (last <= peer.posted) return;
  const auto after = [&](uint64_t number) {
    return peer.outbox->begin() + (number - peer.cleared);
  };
  proto::Input input;
  proto::Consignment& consignment = *input.mutable_consignment();
  consignment.set_sender(static_cast<uint32_t>(port_->id()));
  consignment.mutable_envelopes()->Add(after(peer.posted), after(last));
  peer.posted = last;
  peer.receiver->PostReserved(MakeTask(Share(std::move(input))));
}

void PostOffice::Take(const proto::Consignment& consignment,
                      absl::FunctionRef<void(DungeonId, std::string_view)> receive) {
  const DungeonId sender{consignment.sender()};
  // A late repeat from a dungeon that has been deleted would pass for new, as its counts are gone.
  if (!peers_.contains(sender) && directory_.PortOf(sender) == nullptr) return;
  Peer& peer = PeerOf(sender);
  peer.is_owed_answer = true;
  MarkChanged(peer);
  for (const proto::Envelope& envelope : consignment.envelopes()) {
    RK_CHECK(DungeonId{envelope.receiver()} == port_->id());
    if (envelope.number() != peer.taken + 1) continue;
    ++peer.taken;
    ++traffic_;
    receive(peer.id, envelope.payload());
  }
}

void PostOffice::Take(const proto::PostAnswer& answer) {
  const auto found = peers_.find(DungeonId{answer.receiver()});
  if (found == peers_.end()) return;
  Peer& peer = *found->second;
  const uint64_t taken = answer.taken();
  if (taken <= peer.cleared) return;
  // An effect never stands before its cause.
  RK_CHECK(taken <= peer.placed);
  peer.outbox->erase(peer.outbox->begin(), peer.outbox->begin() + (taken - peer.cleared));
  if (peer.outbox->empty()) peer.outbox.reset();
  outbox_size_ -= taken - peer.cleared;
  peer.cleared = taken;
  // After a crash the receiver may turn out to hold more than has been posted again.
  peer.posted = std::max(peer.posted, taken);
  MarkChanged(peer);
}

void FoldPost(proto::PostCommit& commit, const std::function<bool(DungeonId)>& exists) {
  std::map<uint32_t, proto::PeerCounts> latest;
  for (const proto::PeerCounts& peer : commit.peers()) latest[peer.peer()] = peer;

  auto& sent = *commit.mutable_sent();
  const auto cleared = [&](const proto::Envelope& envelope) {
    return envelope.number() <= latest[envelope.receiver()].cleared();
  };
  sent.erase(std::remove_if(sent.begin(), sent.end(), cleared), sent.end());

  commit.clear_peers();
  for (const auto& [id, peer] : latest) {
    if (exists(DungeonId{id})) *commit.add_peers() = peer;
  }
}

}  // namespace realmkeep

#include "task/post/post_office.h"

#include <algorithm>
#include <map>
#include <utility>

#include "base/check.h"
#include "base/status.h"
#include "proto/post.pb.h"

namespace realmkeep {

PostOffice::PostOffice(std::shared_ptr<Port> port, const Directory& directory, Room room)
    : port_(std::move(port)), directory_(directory), room_(room) {}

absl::Status PostOffice::Restore(const proto::PostCommit& saved) {
  for (const proto::Link& entry : saved.links()) {
    Link& link = LinkTo(DungeonId{entry.peer()});
    link.given = link.posted = link.released = link.cleared = entry.cleared();
    link.placed = entry.given();
    link.taken = entry.taken();
  }
  for (const proto::Envelope& envelope : saved.sent()) {
    Link& link = LinkTo(DungeonId{envelope.receiver()});
    if (envelope.number() != link.given + 1) {
      return Damaged("its outbox lacks envelope {} for dungeon {}", link.given + 1,
                     envelope.receiver());
    }
    Enqueue(link, std::make_shared<proto::Envelope>(envelope));
  }
  for (const auto& [peer, link] : links_) {
    if (link->given != link->placed) return Damaged("its outbox lacks envelopes");
  }
  return absl::OkStatus();
}

absl::Status PostOffice::Resume() {
  std::vector<Link*> waiting;
  for (const auto& [peer, link] : links_) {
    if (link->outbox != nullptr) waiting.push_back(link.get());
  }
  std::ranges::sort(waiting, {}, &Link::peer);
  for (Link* link : waiting) {
    // A stop is journalled only once nothing is in flight, so the receiver must be running.
    link->receiver = directory_.PortOf(link->peer);
    for (size_t i = 0; i < link->outbox->size(); ++i) {
      if (link->receiver == nullptr || !link->receiver->Admit()) {
        return Damaged("it has envelopes for dungeon {}, which is not running",
                       static_cast<uint32_t>(link->peer));
      }
    }
    PostWhatFits(*link);
  }
  return absl::OkStatus();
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

void PostOffice::SendAnswer(DungeonId receiver, std::string payload) {
  std::shared_ptr<Port> port = directory_.PortOf(receiver);
  RK_CHECK(port != nullptr);
  port->AdmitAnswer();
  Address(std::move(port), std::move(payload));
}

void PostOffice::Address(std::shared_ptr<Port> receiver, std::string payload) {
  Link& link = LinkTo(receiver->id());
  link.receiver = std::move(receiver);
  auto envelope = std::make_shared<proto::Envelope>();
  envelope->set_receiver(static_cast<uint32_t>(link.peer));
  envelope->set_number(link.given + 1);
  envelope->set_payload(std::move(payload));
  Enqueue(link, std::move(envelope));
  MarkChanged(link);
}

void PostOffice::Cut(proto::PostCommit& commit) {
  for (const Link* link : changed_) {
    for (uint64_t number = link->placed + 1; number <= link->given; ++number) {
      *commit.add_sent() = *(*link->outbox)[number - link->cleared - 1];
    }
    proto::Link& entry = *commit.add_links();
    entry.set_peer(static_cast<uint32_t>(link->peer));
    entry.set_given(link->given);
    entry.set_cleared(link->cleared);
    entry.set_taken(link->taken);
  }
}

void PostOffice::OnPlaced() {
  for (Link* link : changed_) {
    link->changed = false;
    link->placed = link->given;
    PostWhatFits(*link);
    if (link->released < link->cleared) {
      link->receiver->Release(link->cleared - std::exchange(link->released, link->cleared));
      if (link->outbox == nullptr) link->receiver.reset();
    }
    // Each answer replies to at least one posted envelope, which bounds their share of the room.
    if (const std::shared_ptr<Port> sender = std::move(link->answer_to)) {
      sender->PostReserved(
          MakeTask<Addressee>([receiver = port_->id(), taken = link->taken](Addressee& addressee) {
            addressee.post_office().OnAnswer(receiver, taken);
          }));
    }
  }
  changed_.clear();
}

PostOffice::Link& PostOffice::LinkTo(DungeonId peer) {
  std::unique_ptr<Link>& link = links_[peer];
  if (link == nullptr) link = std::make_unique<Link>(Link{.peer = peer});
  return *link;
}

void PostOffice::MarkChanged(Link& link) {
  if (!std::exchange(link.changed, true)) changed_.push_back(&link);
}

void PostOffice::Enqueue(Link& link, Envelope envelope) {
  if (link.outbox == nullptr) link.outbox = std::make_unique<std::deque<Envelope>>();
  link.outbox->push_back(std::move(envelope));
  ++link.given;
  ++outbox_size_;
}

// What does not fit follows in order, as answers make room.
void PostOffice::PostWhatFits(Link& link) {
  const uint64_t last = std::min(link.placed, link.cleared + room_.posted);
  if (last <= link.posted) return;
  const auto after = [&](uint64_t number) {
    return link.outbox->begin() + (number - link.cleared);
  };
  std::vector<Envelope> envelopes(after(link.posted), after(last));
  link.posted = last;
  link.receiver->PostReserved(
      MakeTask<Addressee>([sender = port_, envelopes = std::move(envelopes)](Addressee& addressee) {
        addressee.post_office().Take(sender, envelopes, addressee);
      }));
}

void PostOffice::Take(const std::shared_ptr<Port>& sender, const std::vector<Envelope>& envelopes,
                      Addressee& addressee) {
  Link& link = LinkTo(sender->id());
  link.answer_to = sender;
  MarkChanged(link);
  for (const Envelope& envelope : envelopes) {
    if (envelope->number() != link.taken + 1) continue;
    ++link.taken;
    addressee.Receive(link.peer, envelope->payload());
  }
}

void PostOffice::OnAnswer(DungeonId receiver, uint64_t taken) {
  Link& link = LinkTo(receiver);
  if (taken <= link.cleared) return;
  link.outbox->erase(link.outbox->begin(), link.outbox->begin() + (taken - link.cleared));
  if (link.outbox->empty()) link.outbox.reset();
  outbox_size_ -= taken - link.cleared;
  link.cleared = taken;
  // After a crash the receiver may turn out to hold more than has been posted again.
  link.posted = std::max(link.posted, taken);
  MarkChanged(link);
}

void FoldPost(proto::PostCommit& commit, const std::function<bool(DungeonId)>& exists) {
  std::map<uint32_t, proto::Link> latest;
  for (const proto::Link& link : commit.links()) latest[link.peer()] = link;

  auto& sent = *commit.mutable_sent();
  const auto cleared = [&](const proto::Envelope& envelope) {
    return envelope.number() <= latest[envelope.receiver()].cleared();
  };
  sent.erase(std::remove_if(sent.begin(), sent.end(), cleared), sent.end());

  commit.clear_links();
  for (const auto& [peer, link] : latest) {
    if (exists(DungeonId{peer})) *commit.add_links() = link;
  }
}

}  // namespace realmkeep

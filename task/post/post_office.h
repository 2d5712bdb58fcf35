#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/functional/function_ref.h>
#include <absl/status/status.h>

#include <cstdint>
#include <deque>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "base/ids.h"
#include "base/limits.h"
#include "task/post/directory.h"
#include "task/post/input.h"
#include "task/post/port.h"

namespace realmkeep {

// A dungeon's or the registrar's end of exactly-once delivery. Only its owner's thread may touch
// it.
//
// Nothing leaves, neither an envelope nor an answer, before the commit that records it has its
// place in the journal. So an effect always stands after its cause.
class PostOffice {
 public:
  struct Room {
    // In a receiver's mailbox.
    size_t posted = limits::kMaxPostedEnvelopesPerSender;
    size_t outbox = limits::kMaxOutboxEnvelopes;
  };

  PostOffice(std::shared_ptr<Port> port, const Directory& directory, Room room);

  // Takes up where a folded commit left off. Once every running dungeon has its port, Resume
  // sends the outbox again.
  absl::Status Restore(const proto::PostCommit& saved);
  absl::Status Resume();

  // Puts an envelope in flight, or refuses it and changes nothing: as unavailable if the outbox is
  // full, and otherwise because the receiver is not running.
  absl::Status Send(DungeonId receiver, std::string payload);

  // Cannot be refused, and may pass the outbox's bound. It is for the registrar, which never stops,
  // and for answers, as a dungeon does not finish stopping while it waits for one.
  void SendOrQueue(DungeonId receiver, std::string payload);

  // Calls `receive` exactly once for each envelope, in the order in which its sender sent them.
  void Take(const proto::Consignment& consignment,
            absl::FunctionRef<void(DungeonId sender, std::string_view payload)> receive);
  void Take(const proto::PostAnswer& answer);

  // In a cluster, call this in each turn. It sends the outbox again to receivers that have moved,
  // and says when to look for those next.
  Time FollowReceivers(Time now);

  // Its owner has cut its last commit on this node, and the next node will answer for the outbox.
  void Leave();

  // How many envelopes it has sent and taken since it was made.
  uint64_t traffic() const { return traffic_; }

  // Forgets a deleted dungeon. Call it between commits.
  void Forget(DungeonId id);

  // Whether an envelope has been sent, taken or cleared since the last cut.
  bool needs_commit() const { return !changed_.empty(); }

  // Call both, with nothing else between them than giving the commit its place.
  void Cut(proto::PostCommit& commit);
  void OnPlaced();

  size_t outbox_size() const { return outbox_size_; }

 private:
  // Numbers here only rise, and released <= cleared <= posted <= placed <= given.
  struct Peer {
    void CheckInvariants() const;

    DungeonId id;

    // Outward. The outbox holds the numbers after `cleared`, up to `given`. It is allocated only
    // while it holds any, as an empty deque is not small.
    uint64_t given = 0;
    uint64_t placed = 0;
    uint64_t posted = 0;
    uint64_t cleared = 0;
    uint64_t released = 0;
    std::unique_ptr<std::deque<proto::Envelope>> outbox;
    std::shared_ptr<Port> receiver;
    // That port's, from before the oldest envelope was posted.
    uint64_t epoch = 0;

    // Inward.
    uint64_t taken = 0;
    bool is_owed_answer = false;

    bool changed = false;
  };

  Peer& PeerOf(DungeonId id);
  // Those with an outbox, by id.
  std::vector<Peer*> Creditors() const;
  void MarkChanged(Peer& peer);
  void Address(std::shared_ptr<Port> receiver, std::string payload);
  void Enqueue(Peer& peer, proto::Envelope envelope);
  void PostWhatFits(Peer& peer);
  void PostAnswer(const Peer& peer);

  const std::shared_ptr<Port> port_;
  const Directory& directory_;
  const Room room_;
  absl::flat_hash_map<DungeonId, std::unique_ptr<Peer>> peers_;
  std::vector<Peer*> changed_;
  size_t outbox_size_ = 0;
  uint64_t traffic_ = 0;
  Time follow_at_;
};

// Leaves out of a run of commits all that later ones supersede, and the counts with peers that
// `exists` denies.
void FoldPost(proto::PostCommit& commit, const std::function<bool(DungeonId)>& exists);

}  // namespace realmkeep

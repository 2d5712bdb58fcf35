#pragma once

#include <absl/container/flat_hash_map.h>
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
#include "task/post/port.h"

namespace realmkeep {

namespace proto {
class Envelope;
class PostCommit;
}  // namespace proto

class PostOffice;

// An actor with a post office.
class Addressee : public Actor {
 public:
  virtual PostOffice& post_office() = 0;

  // Called exactly once for each envelope, in the order in which its sender sent them.
  virtual void Receive(DungeonId sender, std::string_view payload) = 0;
};

// One dungeon's end of exactly-once delivery. Only that dungeon's thread may touch it.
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

  // Cannot be refused, since a dungeon does not finish stopping while it waits for an answer. Each
  // replies to an envelope, which bounds them.
  void SendAnswer(DungeonId receiver, std::string payload);

  // Whether an envelope has been sent, taken or cleared since the last cut.
  bool needs_commit() const { return !changed_.empty(); }

  // Call both, with nothing else between them than giving the commit its place.
  void Cut(proto::PostCommit& commit);
  void OnPlaced();

  size_t outbox_size() const { return outbox_size_; }

 private:
  using Envelope = std::shared_ptr<const proto::Envelope>;

  // Numbers here only rise, and cleared <= posted <= placed <= given.
  struct Link {
    DungeonId peer;

    // Outward. The outbox holds the numbers after `cleared`, up to `given`. It is allocated only
    // while it holds any, as an empty deque is not small.
    uint64_t given = 0;
    uint64_t placed = 0;
    uint64_t posted = 0;
    uint64_t cleared = 0;
    uint64_t released = 0;
    std::unique_ptr<std::deque<Envelope>> outbox;
    std::shared_ptr<Port> receiver;

    // Inward. `answer_to` is set while an answer is owed.
    uint64_t taken = 0;
    std::shared_ptr<Port> answer_to;

    bool changed = false;
  };

  Link& LinkTo(DungeonId peer);
  void MarkChanged(Link& link);
  void Address(std::shared_ptr<Port> receiver, std::string payload);
  void Enqueue(Link& link, Envelope envelope);
  void PostWhatFits(Link& link);
  void Take(const std::shared_ptr<Port>& sender, const std::vector<Envelope>& envelopes,
            Addressee& addressee);
  void OnAnswer(DungeonId receiver, uint64_t taken);

  const std::shared_ptr<Port> port_;
  const Directory& directory_;
  const Room room_;
  absl::flat_hash_map<DungeonId, std::unique_ptr<Link>> links_;
  std::vector<Link*> changed_;
  size_t outbox_size_ = 0;
};

// Leaves out of a run of commits all that later ones supersede, and the links to dungeons that
// `exists` denies.
void FoldPost(proto::PostCommit& commit, const std::function<bool(DungeonId)>& exists);

}  // namespace realmkeep

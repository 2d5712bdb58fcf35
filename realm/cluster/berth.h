#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "realm/directory/roster.h"
#include "task/post/port.h"

namespace realmkeep::cluster {

// What is behind a dungeon's port in a cluster, or the registrar's. While its guest runs on this
// node, a post wakes that. While there is none, it rings for the Relay, which takes the guest's
// place at the mailbox. So nobody who holds a port need know where the dungeon is.
class Berth final : public Strand, public std::enable_shared_from_this<Berth> {
 public:
  using Bell = std::function<void(std::shared_ptr<Port>)>;

  // With no guest. Each one gets a strand of `executor`, under `name`.
  static std::shared_ptr<Port> MakePort(DungeonId id, std::string name,
                                        std::shared_ptr<Gauges> gauges,
                                        std::shared_ptr<Executor> executor, Bell bell);
  static Berth& Of(const Port& port) { return static_cast<Berth&>(port.strand()); }

  // Takes in a guest, until that finishes. Not while the Relay is at the mailbox.
  absl::Status Start(std::unique_ptr<Actor> actor) override;
  void Wake() override;

  bool has_guest() const { return guest_ != nullptr; }
  const std::shared_ptr<Gauges>& gauges() const { return gauges_; }

  // For the Relay, before it looks into the mailbox: the next post rings again.
  void Rearm();

 private:
  class Guest;

  std::string name_;
  std::shared_ptr<Gauges> gauges_;
  std::shared_ptr<Executor> executor_;
  Bell bell_;
  std::weak_ptr<Port> port_;

  std::atomic<Strand*> guest_ = nullptr;
  // Of every guest so far, as another thread may still be about to wake one.
  std::vector<std::shared_ptr<Strand>> strands_;
  std::atomic<bool> has_rung_ = false;
};

}  // namespace realmkeep::cluster

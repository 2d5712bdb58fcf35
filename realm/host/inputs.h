#pragma once

#include <memory>
#include <optional>

#include "realm/host/dungeon_border.h"
#include "realm/host/eviction.h"
#include "realm/host/sweeps.h"

namespace realmkeep {

// The one place where an Input is applied to a running dungeon. It belongs to that dungeon's
// thread, which calls it between activations.
class Inputs {
 public:
  // A stop or a quit that is under way.
  struct Ending {
    Time halted_at;
    std::optional<Eviction> eviction;
    // For when the dungeon has finished.
    Reply reply;
    // In a cluster; see Input.Stop.
    std::optional<uint64_t> traffic;
  };

  // `edition` is the one whose catalog the dungeon has.
  Inputs(HostedDungeon& dungeon, Node& node, const Directory& directory, PostOffice& post,
         Committer& committer, DungeonBorder& border, Seats& seats, Sweeps& sweeps, Probes& probes,
         std::shared_ptr<const Edition> edition)
      : dungeon_(dungeon),
        node_(node),
        directory_(directory),
        post_(post),
        committer_(committer),
        border_(border),
        seats_(seats),
        sweeps_(sweeps),
        probes_(probes),
        edition_(std::move(edition)) {}

  void Apply(const proto::Input& input, Reply reply);

  // Tells the objects what their prototypes have gained since they last ran.
  void CatchUp();

  // Null while it plays.
  Ending* ending() { return ending_.get(); }
  // The node that it has been asked to go to.
  std::optional<uint32_t> next_node() const { return next_node_; }

 private:
  // Runs `work` as the activation that `input` has set off.
  template <class Work>
  void ActivateFor(const proto::Input& input, Work work) {
    dungeon_.Activate(work, [&](proto::Trigger& trigger) { *trigger.mutable_input() = input; });
  }

  void FollowReloads();
  Reply::Result Perform(const proto::Input& input);
  Reply::Result RunAdminVerb(const proto::Input& input);
  Reply::Result CallBridgeFunction(const proto::Input::BridgeCall& call);
  Reply::Result Inspect(const proto::Input& input);
  Reply::Result Surrender(const proto::Input& input);
  Reply::Result Rebuild(const proto::Input& input);
  Reply::Result HandOver(const proto::Input::HandOver& request);
  void AskedToClose(const proto::Input& input, Reply reply);
  void BeginEnding(const proto::Input& input, Reply reply);

  HostedDungeon& dungeon_;
  Node& node_;
  const Directory& directory_;
  PostOffice& post_;
  Committer& committer_;
  DungeonBorder& border_;
  Seats& seats_;
  Sweeps& sweeps_;
  Probes& probes_;
  std::shared_ptr<const Edition> edition_;
  std::unique_ptr<Ending> ending_;
  std::optional<uint32_t> next_node_;
};

}  // namespace realmkeep

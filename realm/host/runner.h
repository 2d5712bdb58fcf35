#pragma once

#include <atomic>
#include <memory>

#include "realm/control/registrar_parts.h"
#include "realm/host/inputs.h"
#include "realm/recorder/recorded_border.h"
#include "realm/telemetry/meter.h"

namespace realmkeep {

// The actor that runs one dungeon, from its start to its stop. It owns the parts that do the work,
// and decides what is next in each turn: a timer, a letter, a Task, a commit. Only that dungeon's
// thread may touch it once it is released.
class DungeonRunner final : public Addressee, public HeldDungeon {
 public:
  // In a cluster, a dungeon's port and gauges outlast its stays on a node.
  struct Stay {
    std::shared_ptr<Port> port;
    std::shared_ptr<Gauges> gauges;
    uint64_t epoch = 0;
  };

  DungeonRunner(Node& node, RealmState& realm, const proto::DungeonRecord& record);
  DungeonRunner(Node& node, RealmState& realm, const proto::DungeonRecord& record, Stay stay)
      : DungeonRunner(node, realm, record, std::move(stay), realm.editions.Latest()) {}

  // For one that is not new.
  absl::Status Load(const proto::Commit& saved);

  // Hands the runner to its executor, which can fail. It takes no turn until Release.
  static absl::StatusOr<DungeonRunner*> Hold(std::unique_ptr<DungeonRunner> runner);

  const std::shared_ptr<Port>& port() const override { return dungeon_.port; }
  const std::shared_ptr<Gauges>& gauges() const override { return dungeon_.gauges; }
  void Build(const DungeonPlan& plan, const proto::RealmCommit& creation) override;
  void Release() override;

  HostedDungeon& dungeon() { return dungeon_; }
  PostOffice& post_office() { return post_; }

  Time RunTurn() override;
  void Apply(const SharedInput& input, Reply reply) override {
    inputs_.Apply(*input, std::move(reply));
  }

 private:
  using Phase = HostedDungeon::Phase;

  DungeonRunner(Node& node, RealmState& realm, const proto::DungeonRecord& record, Stay stay,
                std::shared_ptr<const Edition> edition);

  // False if work is left over.
  bool RunActivations();
  // These return when to go on, or kNever.
  Time SendVisitorsAway();
  Time CommitIfDue();

  Time NextTimer() const { return dungeon_.in_play() ? dungeon_.core.timers.next_due() : kNever; }
  Time NextSweep() const { return dungeon_.in_play() ? sweeps_.next_due() : kNever; }
  Time NextLetter() const {
    return dungeon_.phase == Phase::kQuitting ? kNever : letters_.next_due();
  }

  void Publish();
  Time Finish();
  proto::InputResult Outcome();

  // In a cluster. Each returns kFinished if the dungeon is no longer this node's.
  Time AnswerCloser();
  Time Leave(uint32_t next_node);

  Node& node_;
  const uint64_t seed_;
  HostedDungeon dungeon_;
  PostOffice post_;
  LetterDesk letters_;
  Committer committer_;
  Seats seats_;
  Probes probes_;
  DungeonBorder border_;
  RecordedBorder recorded_border_;
  Sweeps sweeps_;
  Inputs inputs_;
  Meter meter_;

  std::atomic<bool> released_ = false;
  bool keeps_clock_ = false;
  Time reopen_due_ = kNever;
};

}  // namespace realmkeep

#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "realm/cluster/berth.h"
#include "realm/cluster/inquiries.h"
#include "realm/cluster/mirror.h"
#include "realm/cluster/mover.h"
#include "realm/cluster/relay.h"
#include "realm/cluster/reporter.h"

namespace realmkeep::cluster {

// The Cluster, from the inside. It owns the parts that tie one node to the others, and applies what
// the Surveyor finds to all of them. They share one thread, which never waits.
class Exchange final : public Cluster {
 public:
  // It has to exist before the realm, whose registrar needs a port.
  struct Quay {
    Quay(const RealmSetup& setup, const Clock& clock);

    Loop loop;
    const std::shared_ptr<Berth::Bell> on_ring = std::make_shared<Berth::Bell>();
    const Berth::Bell bell;
    const std::shared_ptr<Port> registrar;
  };

  Exchange(std::shared_ptr<Life> life, std::unique_ptr<Quay> quay, RealmCore& realm,
           const RealmSetup& setup);
  ~Exchange() override;

  absl::Status Start();
  // For any thread: the node has done what it must before it is given dungeons, or has failed to.
  Done WhenPrepared();

  const proto::NodeRecord& self() const override { return life_->setup.self; }
  std::vector<Member> Members() const override { return view_.Members(); }
  bool IsLive(uint32_t node) const override { return view_.IsLive(node); }
  Owner OwnerOf(DungeonId dungeon) const override { return view_.OwnerOf(dungeon); }
  std::string NodeOf(DungeonId dungeon) const override;
  std::vector<std::string> Problems() const override { return view_.problems(); }
  std::string WhyPaused() const override;
  bool rebalances() const override { return life_->setup.rebalances; }
  bool is_founder() const override { return life_->is_founder; }

  void Tell(uint32_t node, Topic topic, std::string note) override;
  void Listen(Topic topic, Listener listener) override;
  void Follow(Follower follower) override;
  void WhenCurrent(std::function<void()> callback) override;
  void CatchUp(std::function<void()> done) override;
  void Canvass(std::function<void()> done) override;
  void WhenServing(Done done) override;
  void Migrate(DungeonId dungeon, std::string node, Done done) override;
  void Drain(std::string node, Done done) override;
  void Leave(Done done) override;
  std::shared_ptr<Port> MakePort(const proto::DungeonRecord& record,
                                 std::shared_ptr<Gauges> gauges) override;
  void AskToVouch(DungeonId closing, std::function<void(std::vector<DungeonId>)> done) override;
  absl::Status Reread(std::span<const ObjectId> objects) override;

 private:
  RegistrarParts PartsForRegistrar(const RealmSetup& setup);

  // The rest is for its own thread.
  void Apply(Findings& findings);
  void ApplyChanges(Findings& findings);
  void FollowReload(const Findings& findings);
  void FollowAccounts(const std::vector<proto::Record>& records);
  void TellFollower(std::vector<proto::Record> records, bool has_new_shape);
  void WhenAt(uint64_t version, std::function<void()> callback);
  void Install(const std::shared_ptr<Adopter::Adoptee>& adoptee);
  void Receive(uint32_t from, proto::NodeMessage& message);
  void Answer(uint32_t from, const proto::NodeMessage::Question& question);
  void Tick(int count);
  void ComeUp(Time since);
  void SettleServing();

  const std::shared_ptr<Life> life_;
  const std::unique_ptr<Quay> quay_;
  Loop& loop_;
  RealmCore& realm_;

  View view_;
  Mesh mesh_;
  NewsRouter news_;
  Relay relay_;
  Inquiries inquiries_;
  Mirror mirror_;
  Surveyor surveyor_;
  Adopter adopter_;
  Residents residents_;
  Reporter reporter_;
  Mover mover_;

  // By the version that each waits for.
  std::multimap<uint64_t, std::function<void()>> waiting_;
  std::optional<absl::Status> preparation_;
  std::vector<Done> awaiting_service_;
  // Set once it has been asked to leave, and has its outcome once it has.
  std::vector<Done> leaving_;
  std::optional<absl::Status> departure_;
  bool was_paused_ = false;

  // Held while one of these is called.
  std::mutex listeners_mutex_;
  std::map<Topic, Listener> listeners_;
  Follower follower_;
};

}  // namespace realmkeep::cluster

#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "dungeon/core.h"
#include "dungeon/state_quota.h"
#include "proto/commit.pb.h"
#include "realm/core.h"
#include "realm/eviction.h"
#include "realm/meter.h"
#include "realm/sweeps.h"
#include "task/post/letter_desk.h"
#include "task/post/post_office.h"
#include "task/turn_clock.h"

namespace realmkeep {

class Seats;

// The actor that runs one dungeon, from its start to its stop: it takes turns of timers and Tasks,
// cuts commits, and is the dungeon's border with the realm. Only that dungeon's thread may touch it
// once it is released.
class DungeonRunner final : public Addressee, private Border, private LetterDesk::Recipients {
 public:
  DungeonRunner(RealmCore& realm, const proto::DungeonRecord& record);
  ~DungeonRunner() override;

  // Hands the runner to its executor, which can fail, so it comes before anything is journalled.
  // The caller may go on using the runner: it takes no turn until Release.
  static absl::StatusOr<DungeonRunner*> Seat(std::unique_ptr<DungeonRunner> runner);
  void Release();

  // Before Release, call one of these. Build gives the first commit its place, together with
  // `creation`, and needs a plan that CheckPlan has passed.
  absl::Status Load(const proto::Commit& saved);
  void Build(const DungeonPlan& plan, const proto::RealmCommit& creation);

  const std::shared_ptr<Port>& port() const { return port_; }
  const std::shared_ptr<Gauges>& gauges() const { return gauges_; }
  DungeonCore& dungeon() { return dungeon_; }
  RealmCore& realm() const { return realm_; }
  Time now() const { return clock_.now(); }
  bool in_play() const { return phase_ == Phase::kPlaying; }

  // Made on first use.
  Seats& seats();

  template <class Work>
  void Activate(Work&& work) {
    dungeon_.Activate(clock_.Tick(), std::forward<Work>(work));
  }

  // Ends this turn in a commit, and calls `callback` on the journal's thread when that is durable.
  void WhenDurable(std::function<void()> callback);

  // Whether a commit would have anything to say.
  bool has_changes() { return NextCommit() != kNever; }

  // Puts the dungeon's bounds and `build` into the next commit, in place of what it built before.
  void Remember(const proto::Build& build) { build_ = build.SerializeAsString(); }

  // Moves on to the realm's latest catalog, if there has been a reload. Call it between
  // activations.
  void FollowReloads();

  bool IsGone(ObjectId id) const override;

  void Unpark(ObjectId id, const proto::Blueprint& blueprint, const Destination& at);

  // Both halt play, park the characters, and finish by telling the registrar. Stop waits until
  // nothing is in flight either way, its letters are settled and any eviction is over. Quit leaves
  // all that to the next boot.
  void Stop(std::unique_ptr<Eviction> eviction = nullptr);
  void Quit();

  Time RunTurn() override;
  PostOffice& post_office() override { return post_; }
  void Receive(DungeonId sender, std::string_view payload) override;

 private:
  enum class Phase : uint8_t { kNew, kPlaying, kStopping, kQuitting };

  absl::Status Send(std::string_view dungeon, std::span<const ObjectId> ids,
                    const proto::Delivery& delivery) override;
  absl::Status CheckAdmits(std::string_view dungeon) const override;
  absl::Status Park(std::span<const ObjectId> ids, const proto::Blueprint& blueprint) override;
  absl::Status CheckRoomForLetters(size_t bytes) const override;
  absl::Status CheckRoomForBroadcasts(size_t count) const override;
  void Post(Mail mail) override;
  absl::Status CheckRoomForPetitions(size_t count) const override;
  void Submit(const Petition& petition) override;
  void Show(const Output& output) override;
  void Record(Happening&& happening) override;
  bool Claim(ObjectId id) override;
  void Forget(ObjectId id) override;
  TimeBase realm_time() const override { return realm_.time; }
  Calendar calendar() const override { return realm_.setup.calendar; }

  bool Has(ObjectId id) const override { return dungeon_.table.Find(id) != kNoSlot; }
  void Deliver(ObjectId id, const proto::Letter& letter) override;
  void Drop(ObjectId writer, const proto::Letter& letter) override;

  // False if work is left over.
  bool RunActivations();
  // Returns when to go on, or kNever if there is no visitor to send away.
  Time Evict();
  void SendPlayersAway();
  Time NextTimer() const;
  Time NextSweep() const;
  Time NextLetter() const;
  Time NextCommit();
  absl::Status CheckMayLeave() const;
  absl::Status CheckHasRoom(DungeonId receiver, std::string_view name) const;
  void Weigh(size_t arrived_bytes);
  void PointAt(DungeonId dungeon, std::span<const ObjectId> ids);
  void NoteArrival(const absl::StatusOr<size_t>& objects);
  void Commit(bool first = false);
  void Publish();
  void CatchUp();
  Time Finish();

  RealmCore& realm_;
  const TimeBase time_;
  const std::shared_ptr<Port> port_;
  const std::shared_ptr<Gauges> gauges_ = std::make_shared<Gauges>();
  std::shared_ptr<const Edition> edition_ = realm_.editions.Latest();
  DungeonCore dungeon_;
  PostOffice post_;
  LetterDesk letters_;
  // More than scripts may make here, so that a dungeon which they have filled can still be entered.
  StateQuota arrivals_{dungeon_.table, 2 * limits::kMaxScriptStateBytes};

  Sweeps sweeps_;
  Meter meter_;
  std::unique_ptr<Seats> seats_;
  // There may be characters here that SendPlayersAway has not seen.
  bool may_have_players_ = true;

  std::atomic<bool> released_ = false;
  Phase phase_ = Phase::kNew;
  TurnClock clock_{*realm_.setup.clock};
  Time halted_at_;
  std::unique_ptr<Eviction> eviction_;
  bool keeps_clock_ = false;
  // How many of the objects here the realm's total includes.
  int64_t counted_ = 0;

  // For the next commit.
  Time commit_due_ = kNever;
  proto::RealmCommit realm_commit_;
  std::optional<std::string> build_;
  std::vector<ObjectId> to_forget_;
  std::vector<std::shared_ptr<const Mail>> broadcasts_;
  std::vector<std::shared_ptr<const Petition>> petitions_;
  std::vector<std::function<void()>> on_durable_;
};

}  // namespace realmkeep

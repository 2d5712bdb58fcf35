#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "proto/commit.pb.h"
#include "realm/core.h"
#include "realm/private_dungeons.h"
#include "realm/rebuilder.h"
#include "realm/reloader.h"

namespace realmkeep {

class DungeonRunner;
class Eviction;

// The actor in charge of the dungeons' life cycle and of the realm's own records. As one thread
// decides all of that, no two decisions race; and as it is no dungeon, it may wait for the disk.
//
// A request that returns success has undertaken to call `done`.
class Registrar final : public Actor {
 public:
  using Done = Realm::Done;

  struct Member {
    bool in_play() const { return port != nullptr && stopping.empty(); }

    proto::DungeonRecord record;
    // Null unless it has a runner.
    std::shared_ptr<Port> port;
    // Not empty from the request to stop until that is durable.
    std::vector<Done> stopping;
  };

  Registrar(RealmCore& realm, uint32_t last_dungeon_id)
      : realm_(realm), last_dungeon_id_(last_dungeon_id) {}

  absl::Status CheckOpen() const;
  absl::Status Create(const std::string& name, const std::string& from, const Done& done,
                      bool is_private = false);
  absl::Status Start(const std::string& name, const Done& done);
  absl::Status Stop(const std::string& name, const Done& done);
  // The eviction is dropped unless the dungeon is in play.
  absl::Status Stop(const std::string& name, std::unique_ptr<Eviction> eviction, const Done& done);
  absl::Status Delete(const std::string& name, bool force, const Done& done);
  absl::Status Unpark(ObjectId object, const Destination& to, const Done& done);
  // Unparks it where it was, or if that dungeon is not in play, at `fallback`.
  absl::Status Recall(ObjectId object, const Destination& fallback, const Done& done);
  absl::Status Save(const Done& done);
  void Shutdown(const Done& done);

  // A runner has finished: stopped with its clock at that reading, or else quit.
  void OnFinished(const std::string& name, std::optional<Duration> stopped_at);

  // Hands a broadcast to every dungeon that is in play.
  void Spread(const std::shared_ptr<const Mail>& broadcast);

  // A record whose commit has its place.
  void Keep(const proto::Record& record);

  PrivateDungeons& private_dungeons() { return private_dungeons_; }
  Reloader& reloader() { return reloader_; }
  Rebuilder& rebuilder() { return rebuilder_; }

  // For those parts.
  const std::map<std::string, Member>& members() const { return members_; }
  // The member that a change is for, if the realm can take a change now.
  absl::StatusOr<Member*> Subject(const std::string& name);
  // Changes a member's record, and journals it.
  void Amend(const std::string& name, const std::function<void(proto::DungeonRecord&)>& change);
  // Reads a dungeon file, and checks it against the latest catalog.
  absl::StatusOr<DungeonPlan> ReadPlan(const std::string& file) const;
  // What a member has built, as far as that is durable.
  absl::StatusOr<proto::Build> BuildOf(const Member& member) const;
  // Both run `work` on this thread, in a later turn.
  void WhenDurable(std::function<void()> work);
  void After(Duration pause, std::function<void()> work);

  // For boot, before the registrar starts, and for Create.
  proto::RealmCommit DraftCreation(const std::string& name, const PlanSource& source);
  void EnrolStopped(const proto::DungeonRecord& record, size_t objects);
  void EnrolRunning(const proto::DungeonRecord& record, DungeonRunner& runner);

  Time RunTurn() override;

 private:
  void Write(const proto::DungeonRecord& record, std::function<void()> on_durable);
  void FinishShutdown();
  Duration RealmClock() const { return realm_.setup.clock->Now() - realm_.time.zero; }

  RealmCore& realm_;
  uint32_t last_dungeon_id_;
  std::map<std::string, Member> members_;
  // By their key.
  std::map<std::string, proto::Record> parked_;
  size_t runners_ = 0;
  bool closed_ = false;
  std::vector<Done> shutting_down_;
  std::multimap<Time, std::function<void()>> postponed_;
  PrivateDungeons private_dungeons_{realm_, *this};
  Reloader reloader_{realm_, *this};
  Rebuilder rebuilder_{realm_, *this};
};

}  // namespace realmkeep

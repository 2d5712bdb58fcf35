#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "realm/control/agenda.h"
#include "realm/control/closer.h"

namespace realmkeep {

// The part of the registrar that creates, starts, stops and deletes dungeons, and keeps their
// records. A request that returns success has undertaken to call `done`.
class LifeCycle {
 public:
  struct Member {
    bool in_play() const { return port != nullptr && stopping.empty(); }

    proto::DungeonRecord record;
    // Null unless it is running, on whichever node.
    std::shared_ptr<Port> port;
    // Not empty from the request to stop until that is durable.
    std::vector<Done> stopping;
    // Why its last stop could not send its visitors away, if it was to.
    absl::Status eviction_failure;
  };

  LifeCycle(const RegistrarParts& parts, Agenda& agenda, PostOffice& post, uint32_t last_dungeon_id)
      : parts_(parts), agenda_(agenda), post_(post), last_dungeon_id_(last_dungeon_id) {}

  absl::Status CheckOpen() const;
  absl::Status Create(const std::string& name, const std::string& from, const Done& done,
                      bool is_private = false);
  // Makes the dungeons of those services that the latest catalog has and the realm lacks.
  void CreateServices();
  absl::Status Start(const std::string& name, const Done& done);
  // `how` counts only if the dungeon is in play.
  absl::Status Stop(const std::string& name, const Done& done, proto::Input::Stop how = {});
  absl::Status Delete(const std::string& name, bool force, const Done& done);
  absl::Status Save(const Done& done);
  void Shutdown(const Done& done);

  // Hands an Input to every dungeon that is in play, and says how many those are.
  size_t PostToAll(const SharedInput& input, const Reply& reply = {}) const;

  const std::map<std::string, Member>& members() const { return members_; }
  // The member that a change is for, if the realm can take a change now.
  absl::StatusOr<Member*> Subject(const std::string& name);
  // Changes a member's record, and journals it.
  void Amend(const std::string& name, const std::function<void(proto::DungeonRecord&)>& change);
  // Reads a dungeon file, and checks it against the latest catalog.
  absl::StatusOr<DungeonPlan> ReadPlan(const std::string& file, bool is_private) const;
  // What a member has built, as far as that is durable.
  absl::StatusOr<proto::Build> BuildOf(const Member& member) const;

  // For boot, before the registrar starts, and for Create.
  proto::RealmCommit DraftCreation(const std::string& name, const DungeonPlan& plan);
  void EnrolStopped(const proto::DungeonRecord& record, size_t objects);
  void EnrolRunning(const proto::DungeonRecord& record, const HeldDungeon& dungeon);

  // For a registrar that comes to a node of a cluster. It takes its members from the roster, and
  // goes on with their stops.
  void EnrolRoster();
  // For a cluster's founder: builds dungeons that have files, in parallel, and then starts them
  // all.
  absl::Status Found(std::map<std::string, DungeonPlan> plans,
                     const std::function<void(size_t, size_t)>& progress);
  Closer& closer() { return closer_; }

 private:
  absl::Status Build(const std::string& name, const DungeonPlan& plan, bool is_private);
  void Enrol(const proto::DungeonRecord& record, std::shared_ptr<Port> port,
             std::shared_ptr<Gauges> gauges);
  absl::Status StartHere(const proto::DungeonRecord& record);
  void StartAnywhere(const proto::DungeonRecord& record);
  void Close(Member& member, proto::Input::Stop how);
  // Posts a stop or a quit.
  void AskToFinish(const Member& member, proto::Input input);
  void OnFinished(const std::string& name, const proto::InputResult& outcome);
  void Write(const proto::DungeonRecord& record);
  void FinishShutdown();

  const RegistrarParts& parts_;
  Agenda& agenda_;
  PostOffice& post_;
  Closer closer_{parts_, agenda_};
  uint32_t last_dungeon_id_;
  std::map<std::string, Member> members_;
  size_t runners_ = 0;
  bool closed_ = false;
  std::vector<Done> shutting_down_;
};

}  // namespace realmkeep

#pragma once

#include <functional>
#include <optional>

#include "realm/control/account_book.h"
#include "realm/control/entrance.h"
#include "realm/control/life_cycle.h"
#include "realm/control/links.h"
#include "realm/control/parked_objects.h"
#include "realm/control/placement.h"
#include "realm/control/private_dungeons.h"
#include "realm/control/rebuilder.h"
#include "realm/control/reloader.h"

namespace realmkeep {

// The actor that makes the realm-wide decisions, and owns the realm's stream. As one thread makes
// them all, no two race; and as it is no dungeon, it may wait for the disk. It owns the parts that
// make them, and commits what its post office has sent and taken.
class Registrar final : public Addressee {
 public:
  Registrar(RegistrarParts parts, const proto::RealmCommit& saved);

  // For any thread. Runs `request` on the registrar's. If that fails, `done` is told; if not,
  // telling it is up to `request`. In a cluster it is a miss if the registrar is on another node.
  using Work = std::function<absl::Status(Registrar&, const Done&)>;
  static void Request(const RealmState& realm, Done done, Work request);

  // The same, for work that reads this node's files. In a cluster, the registrar comes here first.
  static void Summon(const RealmState& realm, Done done, Work request, int attempts = 5);

  // For any thread, wherever the registrar is.
  static void Ask(const RealmState& realm, proto::Petition petition,
                  const std::function<void(Reply::Result)>& on_result);

  // For any thread. Ends play in every dungeon and saves. They are running again at the next boot.
  static void Shutdown(const RealmState& realm, Done done);

  // For boot: takes up the parked objects, which it shows to `on_parked`, and its post. Once every
  // running dungeon has its port, the post office is to be resumed.
  absl::Status Load(const SavedRealm& saved,
                    absl::FunctionRef<void(const proto::Blueprint&)> on_parked);

  // The same, as it comes to a node of a cluster; and then, just before its first turn there.
  absl::Status LoadShared(const SavedRealm& saved);
  absl::Status TakeOffice();

  // In a cluster: a node's state or a dungeon's owner has changed.
  void OnNewShape() { placement_->Review(); }

  // For boot: moves records out of the realm's stream, where version 1 of the format kept them.
  void AdoptRecordsOf(const proto::RealmCommit& saved);

  // Sends a parcel that waits to a cell, or into another object, or with neither back to its
  // sender.
  absl::Status ReleaseParcel(ObjectId parcel, const Destination& to, const Done& done);

  PostOffice& post_office() { return post_; }
  LifeCycle& life_cycle() { return life_cycle_; }
  ParkedObjects& parked() { return parked_; }
  Depot& depot() { return depot_; }
  Entrance& entrance() { return entrance_; }
  PrivateDungeons& private_dungeons() { return private_dungeons_; }
  Reloader& reloader() { return reloader_; }
  Rebuilder& rebuilder() { return rebuilder_; }

  Time RunTurn() override;
  void Apply(const SharedInput& input, Reply reply) override;

 private:
  void Receive(std::string_view payload);
  void Commit(std::optional<Owner> next = std::nullopt);

  // In petitions.cc.
  absl::Status Hear(const proto::Petition& petition, const Entrance::OnResult& on_result);
  absl::Status LetIn(ObjectId character, const proto::Petition::Entry& entry, const Done& done);

  Reply::Result HandOver(const proto::Input::HandOver& request);
  // What it returns calls `on_result` once: as unknown, if the registrar leaves before it is
  // called.
  Entrance::OnResult Owing(Entrance::OnResult on_result) const;
  // `reply` is told when the last copy of the result is gone.
  SharedInput Holding(const SharedInput& input, Reply reply) const;

  const RegistrarParts parts_;
  Agenda agenda_{parts_};
  PostOffice post_;
  bool has_post_stream_;
  LifeCycle life_cycle_;
  ParkedObjects parked_{parts_, agenda_};
  Depot depot_{parts_, agenda_, parked_, post_};
  Entrance entrance_{parts_, life_cycle_, parked_, depot_, post_};
  PrivateDungeons private_dungeons_{parts_, agenda_, life_cycle_};
  Reloader reloader_{parts_, agenda_, life_cycle_};
  Rebuilder rebuilder_{parts_, agenda_, life_cycle_};

  const std::unique_ptr<Links> links_;
  // Only for a cluster.
  AccountBook accounts_{parts_};
  std::optional<Placement> placement_;
};

}  // namespace realmkeep

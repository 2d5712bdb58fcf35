#pragma once

#include <absl/status/statusor.h>

#include <filesystem>
#include <memory>
#include <string>

#include "proto/debug.pb.h"
#include "proto/link_admin.pb.h"
#include "proto/moderation.pb.h"

namespace realmkeep::ctl {

namespace api = proto::admin;

// Who is running this program, or has had sudo run it.
std::string UserName();

// A connection to a world's daemon. Each call waits for its answer, and one that changes the realm
// shows its progress meanwhile. The files of their messages have the contracts.
class Client {
 public:
  // Never waits. A failure says whether no daemon runs, or one is not serving yet.
  static absl::StatusOr<Client> Connect(const std::filesystem::path& world);

  absl::StatusOr<api::StatusReply> Status() const;
  absl::StatusOr<api::ListReply> List() const;
  absl::StatusOr<api::AccountsReply> Accounts() const;
  absl::StatusOr<api::ParcelsReply> Parcels() const;
  absl::StatusOr<api::MapReply> Map(const api::MapRequest& request) const;
  absl::StatusOr<api::ObjectReply> Inspect(const api::ObjectRequest& request) const;

  absl::StatusOr<api::DungeonReply> Create(const api::CreateRequest& request) const;
  absl::StatusOr<api::DungeonReply> Start(const api::DungeonRequest& request) const;
  absl::StatusOr<api::DungeonReply> Stop(const api::DungeonRequest& request) const;
  absl::Status Delete(const api::DeleteRequest& request) const;
  absl::StatusOr<api::ReloadReply> Reload() const;
  absl::StatusOr<api::RebuildReply> Rebuild(const api::RebuildRequest& request) const;
  absl::StatusOr<api::SpawnReply> Spawn(const api::SpawnRequest& request) const;
  absl::StatusOr<api::ObjectReply> Move(const api::MoveRequest& request) const;
  absl::StatusOr<api::RemoveReply> Remove(const api::ObjectRequest& request) const;
  absl::StatusOr<api::ObjectReply> Set(const api::SetRequest& request) const;
  absl::StatusOr<api::AccountReply> EditAccount(const api::AccountRequest& request) const;
  absl::StatusOr<api::InteractReply> Interact(const api::InteractRequest& request) const;
  absl::StatusOr<api::ResumeReply> Resume(const api::DungeonRequest& request) const;
  absl::Status Release(const api::MoveRequest& request) const;
  absl::Status FlushTrace() const;
  absl::Status Save() const;
  absl::Status Shutdown() const;

  absl::StatusOr<api::ErrorsReply> Errors() const;
  absl::StatusOr<api::EvalReply> Eval(const api::EvalRequest& request) const;
  absl::StatusOr<api::ProfileReply> Profile(const api::ProfileRequest& request) const;
  absl::StatusOr<api::RecordReply> Record(const api::RecordRequest& request) const;

  // Whether the daemon is a node of a cluster.
  absl::StatusOr<bool> HasNodes() const;
  absl::StatusOr<api::NodesReply> Nodes() const;
  absl::StatusOr<api::DungeonReply> Migrate(const api::MigrateRequest& request) const;
  absl::Status Drain(const api::NodeRequest& request) const;

  absl::StatusOr<api::SanctionReply> Mute(const api::SanctionRequest& request) const;
  absl::StatusOr<api::SanctionReply> Ban(const api::SanctionRequest& request) const;
  absl::StatusOr<api::SanctionsReply> Sanctions() const;
  absl::StatusOr<api::IgnoreReply> Ignore(const api::IgnoreRequest& request) const;
  absl::StatusOr<api::Report> FileReport(const api::Report& request) const;
  absl::StatusOr<api::Report> CloseReport(const api::Report& request) const;
  absl::Status FlushLogbook() const;

  absl::StatusOr<api::IdentityReply> Identity() const;
  absl::StatusOr<api::LinksReply> Links() const;
  absl::StatusOr<api::LinkReply> ChangeLink(const api::LinkRequest& request) const;
  absl::Status SendHome(const api::SendHomeRequest& request) const;

 private:
  // Keeps gRPC's headers out of this one.
  class Line;

  explicit Client(std::shared_ptr<Line> line) : line_(std::move(line)) {}

  std::shared_ptr<Line> line_;
};

}  // namespace realmkeep::ctl

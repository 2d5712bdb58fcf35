#pragma once

// What the admin API does, apart from how its calls arrive. Each waits for its result, so none is
// for a dungeon's thread. proto/admin.proto has their contracts.

#include "proto/admin.pb.h"
#include "realm/core.h"

namespace realmkeep::verbs {

namespace api = proto::admin;

// Fills in what the realm knows; its name and the like are the daemon's to add.
absl::Status Status(RealmCore& realm, const api::Nothing& request, api::StatusReply& reply);
absl::Status List(RealmCore& realm, const api::Nothing& request, api::ListReply& reply);
absl::Status Create(RealmCore& realm, const api::CreateRequest& request, api::DungeonReply& reply);
absl::Status Start(RealmCore& realm, const api::DungeonRequest& request, api::DungeonReply& reply);
absl::Status Stop(RealmCore& realm, const api::DungeonRequest& request, api::DungeonReply& reply);
absl::Status Delete(RealmCore& realm, const api::DeleteRequest& request, api::Nothing& reply);
absl::Status Reload(RealmCore& realm, const api::Nothing& request, api::ReloadReply& reply);
absl::Status Rebuild(RealmCore& realm, const api::RebuildRequest& request,
                     api::RebuildReply& reply);
absl::Status Map(RealmCore& realm, const api::MapRequest& request, api::MapReply& reply);
absl::Status Resume(RealmCore& realm, const api::DungeonRequest& request, api::ResumeReply& reply);
absl::Status Save(RealmCore& realm, const api::Nothing& request, api::Nothing& reply);

absl::Status Nodes(RealmCore& realm, const api::Nothing& request, api::NodesReply& reply);
absl::Status Migrate(RealmCore& realm, const api::MigrateRequest& request,
                     api::DungeonReply& reply);
absl::Status Drain(RealmCore& realm, const api::NodeRequest& request, api::Nothing& reply);

absl::Status Spawn(RealmCore& realm, const api::SpawnRequest& request, api::SpawnReply& reply);
absl::Status Move(RealmCore& realm, const api::MoveRequest& request, api::ObjectReply& reply);
absl::Status Remove(RealmCore& realm, const api::ObjectRequest& request, api::RemoveReply& reply);
absl::Status Set(RealmCore& realm, const api::SetRequest& request, api::ObjectReply& reply);
absl::Status Inspect(RealmCore& realm, const api::ObjectRequest& request, api::ObjectReply& reply);
absl::Status Interact(RealmCore& realm, const api::InteractRequest& request,
                      api::InteractReply& reply);

absl::Status Parcels(RealmCore& realm, const api::Nothing& request, api::ParcelsReply& reply);
absl::Status Release(RealmCore& realm, const api::MoveRequest& request, api::Nothing& reply);

absl::Status Accounts(RealmCore& realm, const api::Nothing& request, api::AccountsReply& reply);
absl::Status EditAccount(RealmCore& realm, const api::AccountRequest& request,
                         api::AccountReply& reply);

}  // namespace realmkeep::verbs

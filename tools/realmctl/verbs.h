#pragma once

// What realmctl does. Each verb prints its result, and returns a failure for main to print.

#include <absl/status/status.h>

#include "tools/realmctl/arguments.h"

namespace realmkeep {
struct World;
}

namespace realmkeep::ctl {

// On the authored files.
absl::Status Init(const Arguments& arguments);
absl::Status ListMessages(const Arguments& arguments);
absl::Status Check(const Arguments& arguments);
absl::Status Test(const Arguments& arguments);

// For both of those: prints every mistake and warning, and fails if there is a mistake.
absl::StatusOr<World> ReadSoundWorld(const Arguments& arguments);

// On the running realm and its dungeons.
absl::Status ShowStatus(const Arguments& arguments);
absl::Status List(const Arguments& arguments);
absl::Status ListServices(const Arguments& arguments);
absl::Status Start(const Arguments& arguments);
absl::Status Stop(const Arguments& arguments);
absl::Status Create(const Arguments& arguments);
absl::Status Delete(const Arguments& arguments);
absl::Status Save(const Arguments& arguments);
absl::Status Shutdown(const Arguments& arguments);
absl::Status Map(const Arguments& arguments);
absl::Status Top(const Arguments& arguments);
absl::Status Resume(const Arguments& arguments);

// For finding bugs. The last needs no daemon.
absl::Status ShowErrors(const Arguments& arguments);
absl::Status Eval(const Arguments& arguments);
absl::Status Console(const Arguments& arguments);
absl::Status ShowProfile(const Arguments& arguments);
absl::Status Record(const Arguments& arguments);
absl::Status ReplayRecording(const Arguments& arguments);

// On the nodes of a cluster.
absl::Status ListNodes(const Arguments& arguments);
absl::Status Migrate(const Arguments& arguments);
absl::Status Drain(const Arguments& arguments);

// On its links to other realms.
absl::Status Identity(const Arguments& arguments);
absl::Status ListLinks(const Arguments& arguments);
absl::Status ReplayLink(const Arguments& arguments);
absl::Status CloseLink(const Arguments& arguments);
absl::Status OpenLink(const Arguments& arguments);
absl::Status WriteOffLink(const Arguments& arguments);
absl::Status SendHome(const Arguments& arguments);

// From the files to the running realm.
absl::Status Reload(const Arguments& arguments);
absl::Status Rebuild(const Arguments& arguments);

// On its objects.
absl::Status Spawn(const Arguments& arguments);
absl::Status Move(const Arguments& arguments);
absl::Status Remove(const Arguments& arguments);
absl::Status Set(const Arguments& arguments);
absl::Status Inspect(const Arguments& arguments);
absl::Status Locate(const Arguments& arguments);
absl::Status Interact(const Arguments& arguments);
absl::Status ListParcels(const Arguments& arguments);
absl::Status Release(const Arguments& arguments);

// On its accounts.
absl::Status ListAccounts(const Arguments& arguments);
absl::Status Kick(const Arguments& arguments);
absl::Status SetRole(const Arguments& arguments);
absl::Status ResetPassword(const Arguments& arguments);
absl::Status Revoke(const Arguments& arguments);
absl::Status DeleteAccount(const Arguments& arguments);

// Moderation.
absl::Status Mute(const Arguments& arguments);
absl::Status Unmute(const Arguments& arguments);
absl::Status Ban(const Arguments& arguments);
absl::Status Unban(const Arguments& arguments);
absl::Status ListBans(const Arguments& arguments);
absl::Status Ignore(const Arguments& arguments);
absl::Status Unignore(const Arguments& arguments);
absl::Status FileReport(const Arguments& arguments);
absl::Status CloseReport(const Arguments& arguments);

// On the logbook, with or without a daemon.
absl::Status ShowChat(const Arguments& arguments);
absl::Status ShowReports(const Arguments& arguments);
absl::Status ShowAudit(const Arguments& arguments);

// On the saved state, with or without a daemon.
absl::Status DumpState(const Arguments& arguments);
absl::Status Export(const Arguments& arguments);
absl::Status Trace(const Arguments& arguments);
absl::Status Verify(const Arguments& arguments);
absl::Status Backup(const Arguments& arguments);

// On the saved state, without a daemon.
absl::Status Restore(const Arguments& arguments);
// The same, and adds it to the record of what admins did.
absl::Status RestoreOnRecord(const Arguments& arguments);

}  // namespace realmkeep::ctl

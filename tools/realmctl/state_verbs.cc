#include <unistd.h>

#include "base/status.h"
#include "realm/report/dump.h"
#include "realm/store/sqlite_store.h"
#include "tools/realmctl/output.h"
#include "tools/realmctl/progress.h"
#include "tools/realmctl/verbs.h"

namespace realmkeep::ctl {

absl::Status DumpState(const Arguments& arguments) {
  RK_RETURN_IF_ERROR(CheckIsWorld(arguments.world));
  auto reader = OpenSqliteReader(StateFileOf(arguments.world));
  if (absl::IsNotFound(reader.status())) return NotFound("this world has never run");
  RK_RETURN_IF_ERROR(reader.status());
  RK_ASSIGN_OR_RETURN(const SavedRealm saved, SavedRealm::Open(*std::move(reader)));
  return Dump(saved, arguments.dungeon, Print);
}

}  // namespace realmkeep::ctl

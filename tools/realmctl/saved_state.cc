#include "tools/realmctl/saved_state.h"

#include "base/status.h"
#include "realm/admin/endpoint.h"
#include "realm/store/sqlite_store.h"
#include "tools/realmctl/client.h"
#include "tools/realmctl/output.h"

namespace realmkeep::ctl {

namespace fs = std::filesystem;

absl::StatusOr<fs::path> FindState(const fs::path& world) {
  RK_RETURN_IF_ERROR(CheckIsWorld(world));
  fs::path file = StateFileOf(world);
  if (!absl::IsNotFound(OpenSqliteReader(file).status())) return file;
  return NotFound("this world has no saved state; `realmd {}` builds it from its files",
                  ShellWord(world));
}

absl::StatusOr<SavedRealm> OpenSaved(const fs::path& file) {
  RK_RETURN_IF_ERROR(CheckSqliteFile(file));
  RK_ASSIGN_OR_RETURN(auto reader, OpenSqliteReader(file));
  return SavedRealm::Open(std::move(reader));
}

void SaveIfRunning(const fs::path& world, std::string_view copy) {
  const absl::StatusOr<Client> client = Client::Connect(world);
  if (!client.ok()) return;
  if (const absl::Status saved = client->Save(); !saved.ok()) {
    Note(fmt::format("realmctl: warning: the {} will lack the latest play: {}", copy,
                     MessageOf(saved)));
  }
}

}  // namespace realmkeep::ctl

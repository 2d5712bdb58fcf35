#include <algorithm>
#include <set>

#include "base/status.h"
#include "base/text.h"
#include "realm/admin/endpoint.h"
#include "realm/report/audit.h"
#include "realm/report/dump.h"
#include "realm/store/backup.h"
#include "realm/store/lineage.h"
#include "realm/store/memory_store.h"
#include "realm/store/sqlite_store.h"
#include "realm/world/world.h"
#include "tools/realmctl/client.h"
#include "tools/realmctl/output.h"
#include "tools/realmctl/progress.h"
#include "tools/realmctl/saved_state.h"
#include "tools/realmctl/verbs.h"

namespace realmkeep::ctl {
namespace {

namespace fs = std::filesystem;

// A reader of the file keeps the daemon from emptying its log, and whoever reads a dump may pause.
absl::StatusOr<SavedRealm> CopySaved(const fs::path& file) {
  RK_RETURN_IF_ERROR(CheckSqliteFile(file));
  RK_ASSIGN_OR_RETURN(const auto reader, OpenSqliteReader(file));
  RK_ASSIGN_OR_RETURN(auto copy, MemoryStore::Copy(*reader));
  return SavedRealm::Open(std::move(copy));
}

absl::Status AuditFile(const fs::path& file, Audit& audit) {
  Progress progress("verifying");
  RK_ASSIGN_OR_RETURN(const SavedRealm saved, OpenSaved(file));
  RK_ASSIGN_OR_RETURN(audit, AuditRealm(saved, progress.Reporter()));
  return absl::OkStatus();
}

// Whether at least half of the dungeon files are the same, of whichever side has fewer.
bool FitsFiles(const SavedRealm& backup, const fs::path& world) {
  std::set<std::string> built;
  for (const proto::DungeonRecord& record : backup.realm().dungeons()) {
    if (!record.source().name().empty()) built.insert(record.source().name());
  }
  const std::vector<std::string> files = DungeonNamesIn(world);
  const size_t shared =
      std::ranges::count_if(files, [&](const std::string& name) { return built.contains(name); });
  return 2 * shared >= std::min(built.size(), files.size());
}

// The world's state decides. If that is missing or damaged, its files are all that can be asked.
absl::Status CheckIsOfWorld(const fs::path& copy, const fs::path& world) {
  RK_ASSIGN_OR_RETURN(const SavedRealm backup, OpenSaved(copy));
  Kinship kinship = Kinship::kUnknown;
  if (auto reader = OpenSqliteReader(StateFileOf(world)); reader.ok()) {
    const absl::StatusOr<SavedRealm> present = SavedRealm::Open(*std::move(reader));
    if (present.ok()) kinship = KinshipOf(backup, *present);
  }
  if (kinship == Kinship::kUnrelated) {
    return Refused(
        "it is of another world, or this world's state was begun anew since; --force restores it "
        "all the same");
  }
  if (kinship == Kinship::kSame || FitsFiles(backup, world)) return absl::OkStatus();
  return Refused(
      "it seems to be of another world, as most of its dungeons have no file here; --force "
      "restores it all the same");
}

std::string Contents(const Audit& audit) {
  return fmt::format("{} and {}", Counted(audit.dungeons, "dungeon"),
                     Counted(audit.ids.size(), "object"));
}

}  // namespace

absl::Status DumpState(const Arguments& arguments) {
  RK_ASSIGN_OR_RETURN(const fs::path file, FindState(arguments.world));
  const absl::StatusOr<SavedRealm> saved = CopySaved(file);
  RK_RETURN_IF_ERROR(AboutStateFile(file, saved.status()));
  // Lines that go through a pipe may well come out on the terminal.
  std::optional<Progress> progress;
  if (std::error_code error; fs::is_regular_file("/dev/stdout", error)) progress.emplace("dumping");
  const absl::Status dumped = Dump(*saved, arguments.dungeon, Print);
  return absl::IsNotFound(dumped) ? dumped : AboutStateFile(file, dumped);
}

absl::Status Verify(const Arguments& arguments) {
  RK_ASSIGN_OR_RETURN(const fs::path file, FindState(arguments.world));
  Audit audit;
  RK_RETURN_IF_ERROR(AboutStateFile(file, AuditFile(file, audit)));
  return Answer(arguments,
                Json::Object({{"dungeons", audit.dungeons}, {"objects", audit.ids.size()}}),
                fmt::format("the saved realm is whole, with {}\n", Contents(audit)));
}

absl::Status Backup(const Arguments& arguments) {
  RK_ASSIGN_OR_RETURN(const fs::path file, FindState(arguments.world));
  SaveIfRunning(arguments.world, "backup");
  Audit audit;
  RK_RETURN_IF_ERROR(WriteBackup(file, arguments.path,
                                 [&](const fs::path& copy) { return AuditFile(copy, audit); }));
  const std::string backup = arguments.path.string();
  return Answer(
      arguments,
      Json::Object({{"file", backup}, {"dungeons", audit.dungeons}, {"objects", audit.ids.size()}}),
      fmt::format("wrote {}, with {}\n", Printable(backup), Contents(audit)));
}

absl::Status Restore(const Arguments& arguments) {
  RK_RETURN_IF_ERROR(CheckIsWorld(arguments.world));
  if (Client::Connect(arguments.world).ok()) {
    return Refused("a daemon is running this world; `realmctl -w {} shutdown` ends it",
                   ShellWord(arguments.world));
  }
  RK_ASSIGN_OR_RETURN(const WorldLock lock, WorldLock::Acquire(arguments.world));
  Audit audit;
  const auto check = [&](const fs::path& copy) {
    RK_RETURN_IF_ERROR(AuditFile(copy, audit));
    return arguments.force ? absl::OkStatus() : CheckIsOfWorld(copy, arguments.world);
  };
  RK_ASSIGN_OR_RETURN(const std::optional<fs::path> kept,
                      RestoreBackup(arguments.path, StateFileOf(arguments.world), check));
  return Answer(arguments,
                Json::Object({{"dungeons", audit.dungeons},
                              {"objects", audit.ids.size()},
                              {"kept", kept ? Json(kept->string()) : Json(nullptr)}}),
                fmt::format("restored {}\n{}\n", Contents(audit),
                            kept ? "the earlier state is kept as " + ShellWord(*kept)
                                 : "there was no earlier state to keep"));
}

}  // namespace realmkeep::ctl

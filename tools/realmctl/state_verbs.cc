#include <algorithm>
#include <set>

#include "base/status.h"
#include "base/text.h"
#include "realm/admin/endpoint.h"
#include "realm/cluster/postgres/conversion.h"
#include "realm/link/identity.h"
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

// An open cut keeps what is superseded from being dropped, and whoever reads a dump may pause.
absl::StatusOr<SavedRealm> CopySaved(const StateHome& home) {
  RK_ASSIGN_OR_RETURN(const auto reader, home.OpenReader());
  RK_ASSIGN_OR_RETURN(auto copy, MemoryStore::Copy(*reader));
  return SavedRealm::Open(std::move(copy));
}

absl::Status AuditFile(const fs::path& file, Audit& audit) {
  Progress progress("verifying");
  RK_ASSIGN_OR_RETURN(const SavedRealm saved, OpenSaved(file));
  RK_ASSIGN_OR_RETURN(audit, AuditRealm(saved, progress.Reporter()));
  return absl::OkStatus();
}

absl::Status AuditDatabase(const postgres::Archive& database, Audit& audit) {
  Progress progress("verifying");
  RK_ASSIGN_OR_RETURN(auto cut, database.OpenCut());
  RK_ASSIGN_OR_RETURN(const std::vector<DirectoryRow> rows, cut->AllRows());
  RK_ASSIGN_OR_RETURN(const SavedRealm saved, SavedRealm::Open(std::move(cut)));
  RK_ASSIGN_OR_RETURN(audit, AuditRealm(saved, progress.Reporter()));
  absl::Status exact = postgres::CheckDirectory(saved, rows);
  if (!absl::IsDataLoss(exact)) return exact;
  return Damaged("{} (a backup that is taken now is sound, since it has no directory)",
                 MessageOf(exact));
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
absl::Status CheckIsOfWorld(const fs::path& copy, const StateHome& home, const fs::path& world) {
  RK_ASSIGN_OR_RETURN(const SavedRealm backup, OpenSaved(copy));
  Kinship kinship = Kinship::kUnknown;
  if (auto reader = home.database() != nullptr ? home.OpenReader() : OpenSqliteReader(home.file());
      reader.ok()) {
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

// A realm with links must know that it was restored, and must not mint again what it has since.
absl::Status MarkIfLinked(const fs::path& copy, const StateHome& home, const fs::path& world) {
  bool has_key = !links::ReadKeyFile(world).value_or("").empty();
  {
    RK_ASSIGN_OR_RETURN(const SavedRealm backup, OpenSaved(copy));
    RK_ASSIGN_OR_RETURN(const std::string secret, links::SavedSecret(backup));
    has_key |= !secret.empty();
  }
  if (!has_key) return absl::OkStatus();
  const absl::StatusOr<SavedRealm> present = OpenSaved(home);
  RK_ASSIGN_OR_RETURN(const std::shared_ptr<Store> store, OpenSqliteStore(copy));
  return links::MarkRestored(*store, present.ok() ? present->realm().boot() : 0);
}

absl::Status BackUpDatabase(const StateHome& home, const fs::path& backup, CopyCheck check) {
  const auto make = [&](const fs::path& copy) -> absl::Status {
    const absl::StatusOr<std::unique_ptr<StoreReader>> cut = home.OpenReader();
    RK_RETURN_IF_ERROR(home.About(cut.status()));
    const absl::Status written = postgres::WriteStateFile(**cut, copy, /*salvages=*/false);
    return absl::IsDataLoss(written) ? home.About(written)
                                     : Within("cannot write " + backup.string(), written);
  };
  return WriteBackup(home.file(), backup, make,
                     [&](const fs::path& copy) { return home.About(check(copy)); });
}

// As RestoreBackup does for a file.
absl::StatusOr<std::optional<fs::path>> RestoreDatabase(const fs::path& backup,
                                                        const StateHome& home, CopyCheck check) {
  const postgres::Archive& database = *home.database();
  RK_RETURN_IF_ERROR(home.About(database.AwaitNoNodes()));
  Store::Batch contents;
  uint32_t boot = 0;
  const auto convert = [&](const fs::path& copy) -> absl::Status {
    RK_RETURN_IF_ERROR(check(copy));
    RK_ASSIGN_OR_RETURN(const SavedRealm saved, OpenSaved(copy));
    RK_ASSIGN_OR_RETURN(contents, postgres::ContentsFor(saved));
    boot = saved.realm().boot();
    return absl::OkStatus();
  };
  RK_RETURN_IF_ERROR(WithCopyOf(backup, home.file(), [&](const fs::path& copy) {
    return Within("cannot restore " + backup.string(), convert(copy));
  }));

  std::optional<fs::path> kept;
  const auto keep = [&]() -> absl::Status {
    RK_ASSIGN_OR_RETURN(const auto cut, database.OpenCut());
    if (cut->Streams().empty()) return absl::OkStatus();
    RK_ASSIGN_OR_RETURN(kept, KeepReplaced(home.file(), [&](const fs::path& copy) {
                          return postgres::WriteStateFile(*cut, copy, /*salvages=*/true);
                        }));
    return absl::OkStatus();
  };
  absl::Status replaced = home.About(database.Replace(contents, boot, keep));
  if (replaced.ok()) return kept;
  if (!kept) return replaced;
  return Unavailable("{}; the earlier state is kept as {}", MessageOf(replaced), kept->string());
}

std::string Contents(const Audit& audit) {
  return fmt::format("{} and {}", Counted(audit.dungeons, "dungeon"),
                     Counted(audit.ids.size(), "object"));
}

}  // namespace

absl::Status DumpState(const Arguments& arguments) {
  RK_ASSIGN_OR_RETURN(const StateHome home, StateHome::Find(arguments.world));
  const absl::StatusOr<SavedRealm> saved = CopySaved(home);
  RK_RETURN_IF_ERROR(home.About(saved.status()));
  // Lines that go through a pipe may well come out on the terminal.
  std::optional<Progress> progress;
  if (std::error_code error; fs::is_regular_file("/dev/stdout", error)) progress.emplace("dumping");
  const absl::Status dumped = Dump(*saved, arguments.dungeon, Print);
  return absl::IsNotFound(dumped) ? dumped : home.About(dumped);
}

absl::Status Verify(const Arguments& arguments) {
  RK_ASSIGN_OR_RETURN(const StateHome home, StateHome::Find(arguments.world));
  Audit audit;
  RK_RETURN_IF_ERROR(home.About(home.database() != nullptr ? AuditDatabase(*home.database(), audit)
                                                           : AuditFile(home.file(), audit)));
  return Answer(arguments,
                Json::Object({{"dungeons", audit.dungeons}, {"objects", audit.ids.size()}}),
                fmt::format("the saved realm is whole, with {}\n", Contents(audit)));
}

absl::Status Backup(const Arguments& arguments) {
  RK_ASSIGN_OR_RETURN(const StateHome home, StateHome::Find(arguments.world));
  SaveIfRunning(arguments.world, "backup");
  Audit audit;
  const auto check = [&](const fs::path& copy) { return AuditFile(copy, audit); };
  RK_RETURN_IF_ERROR(home.database() != nullptr ? BackUpDatabase(home, arguments.path, check)
                                                : WriteBackup(home.file(), arguments.path, check));
  const std::string backup = arguments.path.string();
  return Answer(
      arguments,
      Json::Object({{"file", backup}, {"dungeons", audit.dungeons}, {"objects", audit.ids.size()}}),
      fmt::format("wrote {}, with {}\n", Printable(backup), Contents(audit)));
}

absl::Status Restore(const Arguments& arguments) {
  RK_ASSIGN_OR_RETURN(const StateHome home, StateHome::Of(arguments.world));
  if (Client::Connect(arguments.world).ok()) {
    return Refused("a daemon is running this world; `realmctl -w {} shutdown` ends it",
                   ShellWord(arguments.world));
  }
  RK_ASSIGN_OR_RETURN(const WorldLock lock, WorldLock::Acquire(arguments.world));
  Audit audit;
  const auto check = [&](const fs::path& copy) {
    RK_RETURN_IF_ERROR(AuditFile(copy, audit));
    if (!arguments.force) RK_RETURN_IF_ERROR(CheckIsOfWorld(copy, home, arguments.world));
    return MarkIfLinked(copy, home, arguments.world);
  };
  RK_ASSIGN_OR_RETURN(const std::optional<fs::path> kept,
                      home.database() != nullptr
                          ? RestoreDatabase(arguments.path, home, check)
                          : RestoreBackup(arguments.path, home.file(), check));
  return Answer(
      arguments,
      Json::Object({{"dungeons", audit.dungeons},
                    {"objects", audit.ids.size()},
                    {"kept", kept ? Json(kept->string()) : Json(nullptr)}}),
      fmt::format("restored {}{}{}\n{}\n", Contents(audit),
                  home.database() != nullptr ? " into " : "", Printable(home.shown_address()),
                  kept ? "the earlier state is kept as " + ShellWord(*kept)
                       : "there was no earlier state to keep"));
}

}  // namespace realmkeep::ctl

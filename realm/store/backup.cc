#include "realm/store/backup.h"

#include <fmt/chrono.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <ctime>
#include <string>
#include <system_error>

#include "base/status.h"
#include "realm/store/disk.h"
#include "realm/store/high_water.h"
#include "realm/store/sqlite.h"
#include "realm/store/sqlite_store.h"

namespace realmkeep {
namespace {

namespace fs = std::filesystem;
using sqlite::Connection;

// A file's latest changes may be in its log, so the two stay together. The index is only a cache.
constexpr const char* kLog = "-wal";
constexpr const char* kIndex = "-shm";

absl::Status Tried(std::string_view verb, const fs::path& path, const std::error_code& error) {
  if (!error) return absl::OkStatus();
  return Unavailable("cannot {} {}: {}", verb, path.string(), error.message());
}

fs::path FolderOf(const fs::path& file) {
  return file.has_parent_path() ? file.parent_path() : ".";
}

bool IsThere(const fs::path& path) {
  std::error_code error;
  return fs::exists(fs::symlink_status(path, error));
}

absl::Status Rename(const fs::path& from, const fs::path& to) {
  std::error_code error;
  fs::rename(from, to, error);
  RK_RETURN_IF_ERROR(Tried("write", to, error));
  return Sync(FolderOf(to));
}

absl::Status MakePrivate(const fs::path& file) {
  std::error_code error;
  fs::permissions(file, fs::perms::owner_read | fs::perms::owner_write, error);
  return Tried("write", file, error);
}

absl::Status Copy(const fs::path& from, const fs::path& to) {
  std::error_code error;
  fs::copy_file(from, to, error);
  RK_RETURN_IF_ERROR(Tried("copy", from, error));
  return MakePrivate(to);
}

// What root makes in a world must belong to the user who runs that world.
absl::Status GiveToOwnerOf(const fs::path& folder, const fs::path& path) {
  if (geteuid() != 0) return absl::OkStatus();
  struct stat owner{};
  if (stat(folder.c_str(), &owner) == 0 &&
      (owner.st_uid == 0 || lchown(path.c_str(), owner.st_uid, owner.st_gid) == 0)) {
    return absl::OkStatus();
  }
  return Tried("set the owner of", path, {errno, std::generic_category()});
}

// A private folder with a fresh name. It is removed with all in it, unless it is kept.
class NewFolder {
 public:
  NewFolder() = default;
  NewFolder(const NewFolder&) = delete;
  NewFolder& operator=(const NewFolder&) = delete;

  ~NewFolder() {
    std::error_code error;
    if (!path_.empty() && !kept_) fs::remove_all(path_, error);
  }

  absl::Status Make(const fs::path& parent, const std::string& stem) {
    std::string name = parent / (stem + "-XXXXXX");
    if (mkdtemp(name.data()) == nullptr) {
      return Tried("write in", parent, {errno, std::generic_category()});
    }
    path_ = name;
    return absl::OkStatus();
  }

  void Keep() { kept_ = true; }
  const fs::path& path() const { return path_; }

 private:
  fs::path path_;
  bool kept_ = false;
};

// Leaves all of a copy in its one file, on disk, and in the mode that a daemon needs.
absl::Status Seal(const fs::path& copy) {
  {
    RK_ASSIGN_OR_RETURN(const auto connection, Connection::Open(copy, Connection::Mode::kWrite));
    RK_RETURN_IF_ERROR(
        connection->Execute("PRAGMA journal_mode = WAL; PRAGMA wal_checkpoint(TRUNCATE);"));
  }
  return Sync(copy);
}

absl::Status CheckFree(const fs::path& state, const fs::path& backup) {
  std::error_code error;
  if (fs::equivalent(FolderOf(backup), FolderOf(state), error)) {
    return Refused("{} is in the daemon's own folder; name a file elsewhere", backup.string());
  }
  if (!backup.has_filename() || fs::is_directory(backup, error)) {
    return Refused("{} is a folder; name a file in it", backup.string());
  }
  for (const fs::path& path : {backup, WithSuffix(backup, kLog)}) {
    // An empty file is most likely from mktemp.
    if (IsThere(path) && (fs::is_symlink(path, error) || fs::file_size(path, error) != 0)) {
      return Refused("{} is there already; name a new file", path.string());
    }
  }
  return absl::OkStatus();
}

std::string StemOfReplaced() {
  return fmt::format("replaced-{:%Y%m%dT%H%M%SZ}", fmt::gmtime(std::time(nullptr)));
}

// Gives `state` and its log a second name each, so that they outlive being replaced.
absl::StatusOr<std::optional<fs::path>> KeepAside(const fs::path& state) {
  if (!IsThere(state) && !IsThere(WithSuffix(state, kLog))) return std::nullopt;
  NewFolder folder;
  RK_RETURN_IF_ERROR(folder.Make(FolderOf(state), StemOfReplaced()));
  const fs::path kept = folder.path() / state.filename();
  for (const char* suffix : {"", kLog}) {
    const fs::path from = WithSuffix(state, suffix);
    const fs::path to = WithSuffix(kept, suffix);
    if (!IsThere(from)) continue;
    std::error_code no_links;
    fs::create_hard_link(from, to, no_links);
    if (!no_links) continue;
    RK_RETURN_IF_ERROR(Copy(from, to));
    RK_RETURN_IF_ERROR(GiveToOwnerOf(FolderOf(state), to));
    RK_RETURN_IF_ERROR(Sync(to));
  }
  RK_RETURN_IF_ERROR(GiveToOwnerOf(FolderOf(state), folder.path()));
  RK_RETURN_IF_ERROR(Sync(folder.path()));
  RK_RETURN_IF_ERROR(Sync(FolderOf(state)));
  folder.Keep();
  return IsThere(kept) ? kept : WithSuffix(kept, kLog);
}

// No one step can change a file and its log. With no file, a boot would begin a fresh world; with
// the wrong log or none, it would misread the file. So an empty file stands in meanwhile.
absl::Status Replace(const fs::path& state, const fs::path& copy) {
  const fs::path empty = WithSuffix(copy, ".empty");
  RK_RETURN_IF_ERROR(CreatePrivate(empty));
  RK_RETURN_IF_ERROR(Rename(empty, state));
  for (const char* suffix : {kLog, kIndex, HighWaterMark::kSuffix}) {
    std::error_code error;
    fs::remove(WithSuffix(state, suffix), error);
    RK_RETURN_IF_ERROR(Tried("remove", WithSuffix(state, suffix), error));
  }
  RK_RETURN_IF_ERROR(Sync(FolderOf(state)));
  return Rename(copy, state);
}

}  // namespace

absl::Status WriteBackup(const fs::path& state, const fs::path& backup, CopyCheck check) {
  RK_RETURN_IF_ERROR(CheckFree(state, backup));
  RK_RETURN_IF_ERROR(AboutStateFile(state, CheckSqliteFile(state)));
  const auto vacuum = [&](const fs::path& copy) -> absl::Status {
    RK_RETURN_IF_ERROR(CreatePrivate(copy));
    // This is one read transaction, so it ends however fast the daemon writes.
    RK_ASSIGN_OR_RETURN(const auto connection, Connection::Open(state, Connection::Mode::kRead));
    return Within("cannot write " + backup.string(),
                  connection->Run("VACUUM INTO CAST(? AS TEXT)", {copy.native()}));
  };
  return WriteBackup(state, backup, vacuum,
                     [&](const fs::path& copy) { return AboutStateFile(state, check(copy)); });
}

absl::Status WriteBackup(const fs::path& state, const fs::path& backup, CopyMaker make,
                         CopyCheck check) {
  RK_RETURN_IF_ERROR(CheckFree(state, backup));
  NewFolder drafts;
  RK_RETURN_IF_ERROR(drafts.Make(FolderOf(backup), ".realm-draft"));
  const fs::path copy = fs::absolute(drafts.path() / "copy");
  RK_RETURN_IF_ERROR(make(copy));
  RK_RETURN_IF_ERROR(MakePrivate(copy));
  RK_RETURN_IF_ERROR(check(copy));
  RK_RETURN_IF_ERROR(Within("cannot write " + backup.string(), Seal(copy)));
  RK_RETURN_IF_ERROR(CheckFree(state, backup));
  return Rename(copy, backup);
}

absl::StatusOr<fs::path> KeepReplaced(const fs::path& state, CopyMaker make) {
  NewFolder folder;
  RK_RETURN_IF_ERROR(folder.Make(FolderOf(state), StemOfReplaced()));
  fs::path kept = folder.path() / state.filename();
  const auto give_away = [&](const fs::path& copy) { return GiveToOwnerOf(FolderOf(state), copy); };
  RK_RETURN_IF_ERROR(WriteBackup(state, kept, make, give_away));
  RK_RETURN_IF_ERROR(give_away(folder.path()));
  RK_RETURN_IF_ERROR(Sync(FolderOf(state)));
  folder.Keep();
  return kept;
}

absl::Status WithCopyOf(const fs::path& backup, const fs::path& state, CopyCheck use) {
  std::error_code error;
  if (!fs::is_regular_file(backup, error)) {
    RK_RETURN_IF_ERROR(Tried("read", backup, error));
    return Invalid("{} is no file", backup.string());
  }
  if (mkdir(FolderOf(state).c_str(), S_IRWXU) == 0) {
    RK_RETURN_IF_ERROR(GiveToOwnerOf(FolderOf(FolderOf(state)), FolderOf(state)));
    RK_RETURN_IF_ERROR(Sync(FolderOf(FolderOf(state))));
  } else if (errno != EEXIST) {
    return Tried("make", FolderOf(state), {errno, std::generic_category()});
  }
  NewFolder drafts;
  RK_RETURN_IF_ERROR(drafts.Make(FolderOf(state), ".realm-draft"));
  // SQLite never opens the original, as it would write beside it.
  const fs::path copy = drafts.path() / "copy";
  RK_RETURN_IF_ERROR(Copy(backup, copy));
  if (const fs::path log = WithSuffix(fs::weakly_canonical(backup, error), kLog); IsThere(log)) {
    RK_RETURN_IF_ERROR(Copy(log, WithSuffix(copy, kLog)));
  }
  return use(copy);
}

absl::StatusOr<std::optional<fs::path>> RestoreBackup(const fs::path& backup, const fs::path& state,
                                                      CopyCheck check) {
  std::optional<fs::path> kept;
  RK_RETURN_IF_ERROR(WithCopyOf(backup, state, [&](const fs::path& copy) -> absl::Status {
    const std::string restoring = fmt::format("cannot restore {}", backup.string());
    RK_RETURN_IF_ERROR(Within(restoring, check(copy)));
    RK_RETURN_IF_ERROR(Within(restoring, Seal(copy)));
    RK_RETURN_IF_ERROR(GiveToOwnerOf(FolderOf(state), copy));

    RK_ASSIGN_OR_RETURN(kept, KeepAside(state));
    absl::Status replaced = Replace(state, copy);
    if (replaced.ok() || !kept) return replaced;
    return Unavailable("{}; the earlier state is kept as {}", MessageOf(replaced), kept->string());
  }));
  return kept;
}

}  // namespace realmkeep

#include "tools/realmctl/saved_state.h"

#include <absl/strings/match.h>
#include <absl/strings/str_split.h>

#include "base/status.h"
#include "base/text.h"
#include "realm/admin/endpoint.h"
#include "realm/store/sqlite_store.h"
#include "realm/world/source/toml.h"
#include "tools/realmctl/client.h"
#include "tools/realmctl/output.h"

namespace realmkeep::ctl {

namespace fs = std::filesystem;

namespace {

// For a realm.toml that does not parse.
bool MentionsCluster(const std::string& toml) {
  for (const absl::string_view line : absl::StrSplit(toml, '\n')) {
    const size_t first = line.find_first_not_of(" \t[");
    if (first != line.npos && absl::StartsWith(line.substr(first), "cluster")) return true;
  }
  return false;
}

// For a world without [cluster], which `realmd --node` makes a node all the same. With both a file
// and an address, or neither, only a daemon can tell.
bool IsUsedAsNode(const fs::path& world, bool has_address) {
  std::error_code error;
  const bool has_file = fs::exists(StateFileOf(world), error) || error;
  if (has_file != has_address) return has_address;
  const absl::StatusOr<Client> client = Client::Connect(world);
  return client.ok() && client->HasNodes().value_or(false);
}

}  // namespace

// Other mistakes in the files must not keep anyone from the state, so this reads one key alone.
absl::StatusOr<std::optional<std::string>> DatabaseOf(const fs::path& world) {
  source::Report report;
  const std::optional<source::File> file = source::Files(world, report).Read("realm.toml");
  const std::optional<source::Element> root = file ? ParseToml(*file, report) : std::nullopt;
  if (file && !root && MentionsCluster(file->text)) {
    return Invalid(
        "realm.toml names a cluster, and does not parse; `realmctl -w {} check` says why",
        ShellWord(world));
  }
  const source::Element* const cluster = root ? root->Find("cluster") : nullptr;
  const source::Element* const key = cluster != nullptr ? cluster->Find("postgres") : nullptr;
  std::string address = postgres::ChooseAddress(key != nullptr ? key->text : "");
  if (cluster == nullptr && !IsUsedAsNode(world, !address.empty())) return std::nullopt;
  if (!address.empty()) return address;
  return Invalid(
      "this world is a cluster's, and its database's address is missing: set `postgres` in "
      "[cluster] of realm.toml, or $REALM_POSTGRES");
}

absl::StatusOr<StateHome> StateHome::Of(const fs::path& world) {
  RK_RETURN_IF_ERROR(CheckIsWorld(world));
  StateHome home;
  home.file_ = StateFileOf(world);
  RK_ASSIGN_OR_RETURN(const std::optional<std::string> address, DatabaseOf(world));
  if (!address) {
    if (!postgres::ChooseAddress("").empty()) {
      Note(fmt::format(
          "realmctl: warning: this uses {} and not $REALM_POSTGRES, as realm.toml has no [cluster]",
          Printable(home.file_.string())));
    }
    return home;
  }
  RK_ASSIGN_OR_RETURN(home.database_, postgres::Archive::Open(*address));
  home.shown_address_ = postgres::WithoutPassword(*address);
  return home;
}

absl::StatusOr<StateHome> StateHome::Find(const fs::path& world) {
  RK_ASSIGN_OR_RETURN(StateHome home, Of(world));
  if (!home.database_) {
    if (!absl::IsNotFound(OpenSqliteReader(home.file_).status())) return home;
    return NotFound("this world has no saved state; `realmd {}` builds it from its files",
                    ShellWord(world));
  }
  const auto cut = home.database_->OpenCut();
  RK_RETURN_IF_ERROR(home.About(cut.status()));
  if (!(*cut)->Streams().empty()) return home;
  return NotFound(
      "{} has no saved state; `realmd {} --node NAME` builds it from the world's files, and "
      "`realmctl restore FILE` takes it from a backup or a state file",
      home.shown_address_, ShellWord(world));
}

absl::StatusOr<std::unique_ptr<StoreReader>> StateHome::OpenReader() const {
  if (database_) return database_->OpenCut();
  RK_RETURN_IF_ERROR(CheckSqliteFile(file_));
  return OpenSqliteReader(file_);
}

absl::Status StateHome::About(const absl::Status& status) const {
  if (!database_) return AboutStateFile(file_, status);
  if (!absl::IsDataLoss(status)) return Within(shown_address_, status);
  return Damaged(
      "{} is damaged, and was left as it is: {}; `realmctl restore FILE` puts a backup in its "
      "place",
      shown_address_, MessageOf(status));
}

absl::StatusOr<SavedRealm> OpenSaved(const StateHome& home) {
  RK_ASSIGN_OR_RETURN(auto reader, home.OpenReader());
  return SavedRealm::Open(std::move(reader));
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

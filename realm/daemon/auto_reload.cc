#include "realm/daemon/auto_reload.h"

#include <absl/strings/ascii.h>

#include <algorithm>
#include <sstream>
#include <utility>

#include "base/log.h"
#include "realm/admin/calls.h"
#include "realm/store/saved_realm.h"
#include "realm/world/messages.h"
#include "realm/world/world.h"
#include "task/thread.h"

namespace realmkeep {
namespace {

namespace fs = std::filesystem;
using Paths = std::set<std::string>;

std::string ExtensionOf(const fs::path& path) {
  return absl::AsciiStrToLower(path.extension().native());
}

bool IsWithin(std::string_view path, std::string_view folder) {
  return folder.empty() ||
         (path.starts_with(folder) && (path.size() == folder.size() || path[folder.size()] == '/'));
}

// Editors leave files of other kinds about. What has no extension may be, or have been, a folder.
bool CallsForReload(const fs::path& directory, const std::string& path) {
  const std::string extension = ExtensionOf(path);
  std::error_code ignored;
  const bool folder = extension.empty() || fs::is_directory(directory / path, ignored);
  return path.empty() || path == world::kMessagesPath ||
         (IsWithin(path, "scripts") && (folder || extension == ".lua")) ||
         ((IsWithin(path, "prototypes") || IsWithin(path, "interactions")) &&
          (folder || extension == ".toml"));
}

void Reload(RealmCore& realm) {
  const auto report = std::make_shared<ReloadReport>();
  const absl::Status status =
      AwaitChange(realm, [&](Realm::Done done) { realm.Reload(report, std::move(done)); });
  if (status.ok()) {
    for (const std::string& warning : report->warnings) Log(Severity::kWarning, "{}", warning);
    return;
  }
  std::istringstream lines{std::string(MessageOf(status))};
  for (std::string line; std::getline(lines, line);) Log(Severity::kError, "{}", line);
}

void ReportEditedMaps(const RealmCore& realm, const fs::path& directory, const Paths& changed) {
  const auto has_changed = [&](fs::path file) {
    for (; file.has_relative_path(); file = file.parent_path()) {
      if (changed.contains(file)) return true;
    }
    return changed.contains("");
  };
  for (const Roster::Entry& dungeon : realm.state.roster.All()) {
    // These come and go, and new ones are built from the file as it is.
    if (dungeon.record->is_private()) continue;
    const PlanSource source = SourceOf(*dungeon.record);
    if (std::ranges::any_of(source.files, has_changed) && HasChanged(directory, source)) {
      Log(Severity::kWarning, "{0}: its file has changed; `realmctl rebuild {0}` applies that",
          dungeon.name);
    }
  }
}

void ReportNewMaps(const RealmCore& realm, const fs::path& directory, const Paths& changed) {
  for (const std::string& path : changed) {
    const std::string extension = ExtensionOf(path);
    const bool is_map = extension == ".toml" || extension == ".tmx" || extension == ".tmj";
    if (std::error_code ignored;
        !is_map || !IsWithin(path, "dungeons") || !fs::exists(directory / path, ignored)) {
      continue;
    }
    const std::string name = fs::path(path).lexically_relative("dungeons").replace_extension();
    if (realm.state.directory->Find(name) != DungeonId::kNone) continue;
    Log(Severity::kInfo, "{0}: has a file; `realmctl create {0}` builds it", name);
  }
}

}  // namespace

absl::StatusOr<std::unique_ptr<AutoReload>> AutoReload::Start(RealmCore& realm,
                                                              const fs::path& directory,
                                                              std::unique_ptr<FolderWatch> watch) {
  std::unique_ptr<AutoReload> self(new AutoReload);
  self->watch_ = std::move(watch);
  const auto run = [&realm, directory, &folders = *self->watch_] {
    const auto calls_for_reload = [&](const std::string& path) {
      return CallsForReload(directory, path);
    };
    while (const std::optional<Paths> changed = folders.Next()) {
      if (std::ranges::any_of(*changed, calls_for_reload)) Reload(realm);
      ReportEditedMaps(realm, directory, *changed);
      ReportNewMaps(realm, directory, *changed);
    }
  };
  RK_ASSIGN_OR_RETURN(self->thread_, StartThread("watch", run));
  return self;
}

AutoReload::~AutoReload() {
  watch_->Interrupt();
  if (thread_.joinable()) thread_.join();
}

}  // namespace realmkeep

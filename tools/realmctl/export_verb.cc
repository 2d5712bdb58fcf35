#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <system_error>

#include "base/status.h"
#include "dungeon/properties/standard.h"
#include "realm/admin/endpoint.h"
#include "realm/report/export.h"
#include "realm/world/plan_file.h"
#include "realm/world/world.h"
#include "tools/realmctl/output.h"
#include "tools/realmctl/saved_state.h"
#include "tools/realmctl/verbs.h"

namespace realmkeep::ctl {
namespace {

namespace fs = std::filesystem;

// What a boot would make. The saved one lacks prototypes' contents, and may be behind the files.
absl::StatusOr<std::shared_ptr<const Catalog>> ReadCatalog(const fs::path& directory,
                                                           const SavedRealm& saved) {
  WorldReadOptions options{.wanted = [](std::string_view /*name*/) { return false; }};
  for (const proto::DungeonRecord& record : saved.realm().dungeons()) {
    options.other_dungeons.push_back(record.name());
  }
  RK_ASSIGN_OR_RETURN(const WorldTypes read,
                      ReadTypes(directory, StandardProperties(), saved.catalog()));
  World world = read.types != nullptr ? ReadWorld(directory, *read.types, options) : World();
  if (read.types != nullptr && !world.has_errors()) {
    return Catalog::Create(read.types, std::move(world.prototypes), saved.catalog(),
                           LogicOf(read, world));
  }
  for (const Diagnostic& found : read.types != nullptr ? world.diagnostics : read.diagnostics) {
    if (!found.warning) Note(found.ToString());
  }
  return Invalid("an export is written against the world's files, and they have mistakes");
}

// Leaves no part of a file if it fails.
absl::Status WriteNewFile(const fs::path& path, std::string_view text) {
  std::FILE* const file = std::fopen(path.c_str(), "wx");
  int error = file == nullptr ? errno : 0;
  if (file != nullptr) {
    if (std::fwrite(text.data(), 1, text.size(), file) != text.size()) error = errno;
    if (std::fclose(file) != 0) error = errno;
    if (error != 0) unlink(path.c_str());
  }
  if (error == 0) return absl::OkStatus();
  return Unavailable("cannot write {}: {}", ShellWord(path),
                     std::generic_category().message(error));
}

absl::Status WriteExport(const fs::path& path, std::string_view text, bool force) {
  std::error_code error;
  if (!fs::exists(path, error)) return WriteNewFile(path, text);
  if (!force) return Refused("{} is there already; --force replaces it", ShellWord(path));
  const fs::path real = fs::canonical(path, error);
  if (!fs::is_regular_file(real, error)) return Refused("{} is not a file", ShellWord(path));
  // With a dot, so that the readers of the world pass over it.
  const fs::path draft = real.parent_path() / fmt::format(".export-{}", getpid());
  RK_RETURN_IF_ERROR(WriteNewFile(draft, text));
  fs::rename(draft, real, error);
  if (!error) return absl::OkStatus();
  unlink(draft.c_str());
  return Unavailable("cannot replace {}: {}", ShellWord(path), error.message());
}

}  // namespace

absl::Status Export(const Arguments& arguments) {
  const std::string name = arguments.dungeon.value_or("");
  RK_ASSIGN_OR_RETURN(const StateHome home, StateHome::Find(arguments.world));
  SaveIfRunning(arguments.world, "export");
  const absl::StatusOr<SavedRealm> saved = OpenSaved(home);
  RK_RETURN_IF_ERROR(home.About(saved.status()));
  RK_ASSIGN_OR_RETURN(const auto catalog, ReadCatalog(arguments.world, *saved));
  RK_ASSIGN_OR_RETURN(ExportedDungeon exported, ExportDungeon(*saved, catalog, name));
  for (const Diagnostic& mistake : CheckPlanText(arguments.world, name, exported.toml, *catalog)) {
    exported.notes.push_back(
        fmt::format("`check` will refuse line {}: {}", mistake.line, mistake.message));
  }

  Json notes = Json::Array();
  for (const std::string& note : exported.notes) notes.Add(note);
  const bool has_file = !arguments.path.empty();
  if (has_file) RK_RETURN_IF_ERROR(WriteExport(arguments.path, exported.toml, arguments.force));
  for (const std::string& note : exported.notes) Note("realmctl: " + note);
  if (!has_file) {
    return Answer(arguments, Json::Object({{"toml", exported.toml}, {"notes", notes}}),
                  exported.toml);
  }
  return Answer(arguments, Json::Object({{"file", arguments.path.string()}, {"notes", notes}}),
                fmt::format("wrote {}\n", ShellWord(arguments.path)));
}

}  // namespace realmkeep::ctl

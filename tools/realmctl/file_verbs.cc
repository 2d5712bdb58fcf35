#include <algorithm>
#include <cerrno>
#include <fstream>
#include <system_error>

#include "base/net/certificate.h"
#include "base/status.h"
#include "dungeon/properties/standard.h"
#include "realm/world/messages.h"
#include "realm/world/world.h"
#include "tools/realmctl/output.h"
#include "tools/realmctl/progress.h"
#include "tools/realmctl/starter.h"
#include "tools/realmctl/verbs.h"

namespace realmkeep::ctl {
namespace {

namespace fs = std::filesystem;

absl::Status WriteFile(const fs::path& path, std::string_view text) {
  std::error_code error;
  fs::create_directories(path.parent_path(), error);
  if (!error) {
    std::ofstream file(path, std::ios::binary);
    if (file << text << std::flush) return absl::OkStatus();
    error.assign(errno, std::generic_category());
  }
  return Unavailable("cannot write {}: {}", path.string(), error.message());
}

}  // namespace

absl::Status Init(const Arguments& arguments) {
  const fs::path& world = arguments.path.empty() ? arguments.world : arguments.path;
  if (std::error_code error;
      fs::exists(world, error) && !(fs::is_directory(world, error) && fs::is_empty(world, error))) {
    return Refused("{} is there already, and is not an empty folder; name a new one",
                   world.string());
  }
  for (const StarterFile& file : StarterFiles()) {
    RK_RETURN_IF_ERROR(WriteFile(world / file.path, file.bytes));
  }
  return Answer(arguments,
                Json::Object({{"world", world.string()}, {"files", StarterFiles().size()}}),
                fmt::format("Wrote the starter world to {0}. Run it:\n\n"
                            "  realmd {0}\n\n"
                            "and look at it from another terminal:\n\n"
                            "  realmctl -w {0} map town --watch\n\n"
                            "Its files explain themselves; begin with realm.toml.\n",
                            ShellWord(world)));
}

absl::Status ListMessages(const Arguments& arguments) {
  return Answer(arguments, world::MessagesToJson(Phrasebook::BuiltIn()),
                fmt::format("# Every built-in text. A world's messages.toml overrides those that "
                            "it holds.\n\n{}",
                            Phrasebook::BuiltInToml()));
}

absl::StatusOr<World> ReadSoundWorld(const Arguments& arguments) {
  RK_RETURN_IF_ERROR(CheckIsWorld(arguments.world));
  const auto check = [&](Progress& progress) {
    return CheckWorld(arguments.world, StandardProperties(), {.progress = progress.Reporter()});
  };
  RK_ASSIGN_OR_RETURN(World world, WithProgress("checking", check));
  for (const Diagnostic& diagnostic : world.diagnostics) NoteLines(diagnostic.ToString());
  const size_t mistakes = std::ranges::count(world.diagnostics, false, &Diagnostic::warning);
  if (mistakes > 0) return Invalid("the world's files have {}", Counted(mistakes, "mistake"));
  return world;
}

absl::Status Check(const Arguments& arguments) {
  RK_ASSIGN_OR_RETURN(const World world, ReadSoundWorld(arguments));
  size_t warnings = world.diagnostics.size();
  // Only a warning, as a world is also checked away from where it runs.
  if (const Settings::Listen& listen = world.settings.listen; !listen.certificate.empty()) {
    const absl::Status usable = net::Certificate::Check(arguments.world / listen.certificate,
                                                        arguments.world / listen.private_key);
    if (!usable.ok()) Note(fmt::format("realm.toml: warning: {}", MessageOf(usable)));
    warnings += usable.ok() ? 0 : 1;
  }
  return Answer(
      arguments,
      Json::Object(
          {{"dungeons", world.plans.size()}, {"objects", world.objects}, {"warnings", warnings}}),
      fmt::format("{}, {}, {}\n", Counted(world.plans.size(), "dungeon"),
                  Counted(world.objects, "object"),
                  warnings == 0 ? "no mistakes" : Counted(warnings, "warning")));
}

}  // namespace realmkeep::ctl

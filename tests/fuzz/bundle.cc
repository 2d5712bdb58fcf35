#include "tests/fuzz/bundle.h"

#include <absl/strings/str_replace.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <string>

#include "base/text.h"
#include "dungeon/rules/spawn.h"
#include "proto/commit.pb.h"
#include "realm/world/world.h"
#include "tests/fuzz/lone_dungeon.h"

namespace realmkeep::fuzz {
namespace {

namespace fs = std::filesystem;

// Building more would slow the search without reaching other code.
constexpr size_t kMostObjectsToBuild = 2000;

class ScratchDirectory {
 public:
  ScratchDirectory() {
    std::string pattern = fs::temp_directory_path() / "realmkeep-fuzz-XXXXXX";
    RK_CHECK(mkdtemp(pattern.data()) != nullptr);
    path_ = pattern;
  }
  ~ScratchDirectory() { fs::remove_all(path_); }

  const fs::path& path() const { return path_; }

  // Passes over a path that would lead outside, or that the file system refuses.
  void Write(std::string_view name, std::string_view bytes) const {
    if (!CheckDungeonName(name).ok()) return;
    const fs::path file = path_ / name;
    std::error_code ignored;
    fs::create_directories(file.parent_path(), ignored);
    std::ofstream(file, std::ios::binary) << bytes;
  }

 private:
  fs::path path_;
};

void Unpack(std::string_view bundle, std::string_view path, const ScratchDirectory& directory) {
  constexpr std::string_view kOpen = "==> ", kClose = " <==\n";
  for (;;) {
    const size_t open = bundle.find(kOpen);
    const size_t close = open == bundle.npos ? open : bundle.find(kClose, open + kOpen.size());
    if (close == bundle.npos) return directory.Write(path, bundle);
    if (open > 0) directory.Write(path, bundle.substr(0, open));
    path = bundle.substr(open + kOpen.size(), close - open - kOpen.size());
    bundle.remove_prefix(close + kClose.size());
  }
}

}  // namespace

void ReadBundle(std::string_view bundle, std::string_view first_path, std::string_view prototypes) {
  const ScratchDirectory directory;
  directory.Write("realm.toml", "");
  if (!prototypes.empty()) directory.Write("prototypes/given.toml", prototypes);
  Unpack(bundle, first_path, directory);

  World world = ReadWorld(directory.path(), *StandardTypes());
  for (const Diagnostic& diagnostic : world.diagnostics) {
    // The lines of a mend are indented, so that none can pass for a diagnostic.
    const std::string joined = absl::StrReplaceAll(diagnostic.message, {{"\n    ", " "}});
    RK_CHECK(Printable(joined) == joined);
  }
  if (world.has_errors()) return;

  const auto catalog = Catalog::Create(StandardTypes(), std::move(world.prototypes), nullptr);
  MustSucceed(catalog.status());
  size_t built = 0;
  for (const auto& [name, plan] : world.plans) {
    MustSucceed(CheckPlan(**catalog, plan));
    if (world.objects > kMostObjectsToBuild) continue;
    LoneDungeon dungeon(*catalog);
    proto::Build record;
    dungeon.core.Activate({}, [&] { BuildDungeon(dungeon.core, plan, record); });
    built += dungeon.core.object_count();
    dungeon.CheckSaveLoads();
  }
  RK_CHECK(built == world.objects || world.objects > kMostObjectsToBuild);
}

}  // namespace realmkeep::fuzz

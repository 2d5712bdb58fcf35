#include <sys/wait.h>

#include <algorithm>
#include <csignal>
#include <fstream>
#include <random>
#include <thread>

#include "realm/store/sqlite_store.h"
#include "realm/trial/couriers.h"
#include "tools/realm-load/child.h"
#include "tools/realm-load/scenarios.h"

namespace realmkeep::load {
namespace {

namespace fs = std::filesystem;
using std::chrono::steady_clock;

constexpr int kCrashDungeons = 12;
constexpr int kKillsPerWorld = 10;
constexpr std::chrono::seconds kCrashPatience{60};

constexpr const char* kMap =
    "<..r..r..>\n<.r....r.>\n<..r..r..>\n<.r....r.>\n<..r..r..>\n<.r....r.>\n";
// Floor, portals, and runners of six objects each.
constexpr size_t kObjectsPerDungeon = 60 + 12 + 12 * 6;

// A ring of dungeons with portals at both ends, and runners with nested inventories, which they
// send each other as parcels.
void WriteCrashWorld(const fs::path& world) {
  fs::remove_all(world);
  fs::create_directories(world / "prototypes");
  fs::create_directories(world / "dungeons");
  fs::create_directories(world / "scripts");
  std::ofstream(world / "realm.toml") << "name = \"Crash\"\nsave_interval_ms = 20\n";
  std::ofstream(world / "prototypes/all.toml") << R"(
[floor]
[coin]
[bag]
contents = ["coin", "coin"]
[runner]
Wander = { every_ms = 5 }
Container = { capacity = 3 }
Giver = {}
contents = ["coin", { prototype = "bag", contents = ["bag"] }]
)";
  std::ofstream(world / "scripts/giver.lua") << R"(
local Giver = realm.property("Giver", { friend = false })
function Giver:on_added() self:every(40) end
function Giver:on_timer()
  local gift, others = self.object:children()[1], realm.objects("Giver")
  if gift and self.friend then gift:deliver(self.friend) end
  if math.random(20) == 1 or not self.friend then self.friend = others[math.random(#others)] end
end
)";
  for (int i = 0; i < kCrashDungeons; ++i) {
    std::ofstream file(world / fmt::format("dungeons/d{}.toml", i));
    file << "[legend]\n\".\" = \"floor\"\n\"<\" = \"floor\"\n\">\" = \"floor\"\n"
         << "r = [\"floor\", \"runner\"]\n[[layer]]\nmap = '''\n"
         << kMap << "'''\n";
    for (int y = 0; y < 6; ++y) {
      for (const auto& [x, step] : {std::pair{0, kCrashDungeons - 1}, {9, 1}}) {
        file << fmt::format(
            "[[object]]\nat = [{}, {}]\nPortal = {{ dungeon = \"d{}\", at = [{}, {}] }}\n", x, y,
            (i + step) % kCrashDungeons, x == 0 ? 8 : 1, y);
      }
    }
  }
}

class Trial {
 public:
  explicit Trial(const CrashOptions& options)
      : options_(options), random_(std::random_device()()) {}

  absl::Status Run(Report& report) {
    NewWorld();
    RK_RETURN_IF_ERROR(BootAndStop(0));
    for (int kill = 0; kill < options_.kills; ++kill) {
      if (kill % kKillsPerWorld == 0) NewWorld();
      RK_RETURN_IF_ERROR(Within(fmt::format("kill {}", kill + 1), BootAndKill(kill)));
      if ((kill + 1) % kKillsPerWorld == 0 || kill + 1 == options_.kills) {
        RK_RETURN_IF_ERROR(Within(fmt::format("after kill {}", kill + 1), BootAndStop(kill)));
      }
      ShowProgress(kill + 1, options_.kills, "kills");
    }
    report.Add("kills_survived", options_.kills);
    report.Add("before_first_ready", before_first_ready_);
    report.Add("with_world_half_built", half_built_);
    report.Add("during_restart", during_restart_);
    report.Add("during_compaction", during_compaction_);
    report.Add("with_travellers_in_flight", with_travellers_);
    report.Add("with_parcels_waiting", with_parcels_);
    report.Add("objects", kCrashDungeons * kObjectsPerDungeon);
    return absl::OkStatus();
  }

 private:
  void NewWorld() {
    WriteCrashWorld(world_);
    ids_.clear();
    ever_ready_ = false;
  }

  absl::StatusOr<std::unique_ptr<Child>> Start(int kill) const {
    // With ten kills to a world, this gives each mode every kind of moment.
    const bool pooled = (kill + kill / kKillsPerWorld) % 2 == 1;
    const std::string threading = options_.threading != "both" ? options_.threading
                                  : pooled                     ? "pooled"
                                                               : "dedicated";
    return Child::StartDaemon(world_, threading, log_);
  }

  Duration UpTo(Duration span) { return Duration(random_.Below(span.count() + 1)); }

  absl::Status BootAndKill(int kill) {
    RK_ASSIGN_OR_RETURN(const auto daemon, Start(kill));
    const int turn = kill % kKillsPerWorld;
    if (turn < 3 || turn == 6) {
      // The state file appears late in a boot, and what follows is the part worth hitting.
      const auto end = steady_clock::now() + kCrashPatience;
      while (turn == 1 && !fs::exists(StateFileOf(world_)) && steady_clock::now() < end) {
        std::this_thread::yield();
      }
      const bool ready = daemon->IsReady(UpTo(turn == 1 ? boot_time_ / 8 : boot_time_));
      if (!ready) ++(ever_ready_ ? during_restart_ : before_first_ready_);
      ever_ready_ |= ready;
    } else {
      if (!daemon->IsReady(kCrashPatience)) return daemon->Failure("did not become ready");
      ever_ready_ = true;
      std::this_thread::sleep_for(UpTo(Milliseconds(250)));
      const auto end = steady_clock::now() + std::chrono::seconds(turn % 4 == 0 ? 3 : 0);
      bool compacting = false;
      while (!(compacting = daemon->IsBusy("compactor")) && steady_clock::now() < end) {
        std::this_thread::sleep_for(Duration(200));
      }
      during_compaction_ += compacting ? 1 : 0;
    }
    if (const int status = daemon->End(SIGKILL);
        !WIFSIGNALED(status) || WTERMSIG(status) != SIGKILL) {
      return daemon->Failure("had ended by itself");
    }
    return Audit(/*killed=*/true);
  }

  absl::Status BootAndStop(int kill) {
    const auto start = steady_clock::now();
    RK_ASSIGN_OR_RETURN(const auto daemon, Start(kill));
    if (!daemon->IsReady(kCrashPatience)) return daemon->Failure("did not become ready");
    if (!ever_ready_)
      boot_time_ = std::chrono::duration_cast<Duration>(steady_clock::now() - start);
    ever_ready_ = true;
    if (daemon->End(SIGTERM) != 0) return daemon->Failure("did not exit cleanly");
    return Audit(/*killed=*/false);
  }

  // Nothing in this world is spawned or destroyed, so each saved dungeon accounts for a known
  // number of ids, and an id that was once saved must always be.
  absl::Status Audit(bool killed) {
    auto reader = OpenSqliteReader(StateFileOf(world_));
    if (absl::IsNotFound(reader.status()) && ids_.empty() && !ever_ready_) return absl::OkStatus();
    RK_RETURN_IF_ERROR(reader.status());
    RK_ASSIGN_OR_RETURN(const SavedRealm saved, SavedRealm::Open(*std::move(reader)));
    RK_ASSIGN_OR_RETURN(std::vector<ObjectId> found, trial::SavedIds(saved));

    const size_t dungeons = saved.Dungeons().size();
    if (dungeons < kCrashDungeons && ever_ready_) return Damaged("a dungeon is lost");
    if (dungeons < kCrashDungeons) ++half_built_;
    std::vector<ObjectId> expected;
    const bool was_whole = ids_.size() == kCrashDungeons * kObjectsPerDungeon;
    std::ranges::set_union(ids_, was_whole ? ids_ : found, std::back_inserter(expected));
    RK_RETURN_IF_ERROR(trial::CompareIds(expected, found));
    if (found.size() != dungeons * kObjectsPerDungeon) {
      return Damaged("{} dungeons have {} objects", dungeons, found.size());
    }
    ids_ = std::move(found);
    bool has_parcels = false;
    RK_RETURN_IF_ERROR(saved.VisitParked([&](const proto::Blueprint& parked) {
      has_parcels |= parked.has_label();
      return absl::OkStatus();
    }));
    with_parcels_ += killed && has_parcels ? 1 : 0;

    for (const proto::DungeonRecord* record : saved.Dungeons()) {
      RK_ASSIGN_OR_RETURN(const SavedDungeon commit, saved.Read(IdOf(*record)));
      if (commit->post().sent().empty()) continue;
      with_travellers_ += killed ? 1 : 0;
      break;
    }
    return absl::OkStatus();
  }

  const CrashOptions& options_;
  const trial::ScratchFolder folder_;
  const fs::path world_ = folder_.path() / "world";
  const fs::path log_ = folder_.path() / "log";
  Random random_;
  Duration boot_time_{};
  std::vector<ObjectId> ids_;
  bool ever_ready_ = false;

  int before_first_ready_ = 0;
  int half_built_ = 0;
  int during_restart_ = 0;
  int during_compaction_ = 0;
  int with_travellers_ = 0;
  int with_parcels_ = 0;
};

}  // namespace

absl::Status Crash(const CrashOptions& options, Report& report) {
  return Trial(options).Run(report);
}

}  // namespace realmkeep::load

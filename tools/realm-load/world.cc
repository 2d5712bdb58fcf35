#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <fstream>
#include <map>
#include <thread>

#include "realm/daemon/open_world.h"
#include "realm/trial/rig.h"
#include "tools/realm-load/child.h"
#include "tools/realm-load/copy.h"
#include "tools/realm-load/scenarios.h"

namespace realmkeep::load {
namespace {

namespace fs = std::filesystem;
using std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;

constexpr size_t kCostliest = 5;

double SecondsSince(steady_clock::time_point start) {
  return Seconds(steady_clock::now() - start).count();
}

// In a process of its own, so that what it leaves in the heap does not count as the restart's.
absl::StatusOr<double> TimeFirstBoot(const fs::path& world, const WorldOptions& options) {
  const auto start = steady_clock::now();
  RK_ASSIGN_OR_RETURN(const auto daemon,
                      Child::StartDaemon(world, options.threading, world / "first-boot.log"));
  if (!daemon->IsReady(std::chrono::hours(1))) return daemon->Failure("did not boot");
  const double seconds = SecondsSince(start);
  if (daemon->End(SIGTERM) != 0) return daemon->Failure("did not exit cleanly");
  return seconds;
}

std::vector<Report> Costliest(const std::map<std::string, double>& costs, const char* unit) {
  std::vector<std::pair<std::string, double>> sorted(costs.begin(), costs.end());
  std::ranges::sort(sorted, [](const auto& a, const auto& b) { return a.second > b.second; });
  std::vector<Report> rows(std::min(sorted.size(), kCostliest));
  for (size_t i = 0; i < rows.size(); ++i) {
    rows[i].Add("name", sorted[i].first);
    rows[i].Add(unit, sorted[i].second);
  }
  return rows;
}

// Watches a running realm from outside.
class Observer {
 public:
  Observer(RealmCore& realm, double seconds)
      : realm_(realm), dungeons_(realm.state.roster.All()), seconds_(seconds) {}

  // Properties are costed by sampling which handler each dungeon is in, so play pays nothing.
  void ReportPlay(Report& report) {
    std::map<std::string, double> busy, in_handlers;
    double moves = 0, transfers = 0;
    const auto tally = [&](double sign) {
      for (const Roster::Entry& dungeon : dungeons_) {
        busy[dungeon.name] += sign * static_cast<double>(dungeon.gauges->busy_us) / 1e3;
        moves += sign * static_cast<double>(dungeon.gauges->moves);
      }
      transfers += sign * static_cast<double>(realm_.node.telemetry.transfers);
    };
    tally(-1);
    const auto start = steady_clock::now();
    const std::clock_t cpu_start = std::clock();
    int samples = 0;
    for (Random random(1); SecondsSince(start) < seconds_; ++samples) {
      std::this_thread::sleep_for(Duration(random.Below(8000)));
      for (const Roster::Entry& dungeon : dungeons_) {
        if (const PropertyType* type = dungeon.gauges->handler) ++in_handlers[type->name];
      }
    }
    tally(1);
    const double took = SecondsSince(start);
    for (auto& [name, ms] : busy) ms /= took;
    for (auto& [name, hits] : in_handlers) hits *= 1e3 / samples;

    report.Add("cores_busy", static_cast<double>(std::clock() - cpu_start) / CLOCKS_PER_SEC / took);
    report.Add("moves_per_s", moves / took);
    report.Add("transfers_per_s", transfers / took);
    report.Add("costliest_dungeons", Costliest(busy, "ms_per_s"));
    report.Add("costliest_properties", Costliest(in_handlers, "ms_per_s"));
  }

  void Wait(double seconds) const { std::this_thread::sleep_for(Seconds(seconds)); }

  // Visits that many objects in the first half of the time, and returns how many had a Name. With
  // `write` it changes each, saves and compacts, even if that outlasts the time.
  absl::StatusOr<uint64_t> Sweep(uint64_t objects, bool write) const {
    const auto start = steady_clock::now();
    const auto named = std::make_shared<std::atomic<uint64_t>>(0);
    uint64_t asked = 0;
    for (const Roster::Entry& dungeon : dungeons_) {
      if (asked >= objects) break;
      Wait(seconds_ / 2 * static_cast<double>(asked) / static_cast<double>(objects) -
           SecondsSince(start));
      asked += dungeon.gauges->objects;
      RK_RETURN_IF_ERROR(realm_.Post(dungeon.name, [named, write](Dungeon& here) {
        for (const GameObject object : here.Objects()) {
          const PropertyRef name = object.Get("Name");
          if (!name) continue;
          if (write) name.EditFields(0);
          ++*named;
        }
      }));
    }
    Wait(Seconds(realm_.node.save_interval).count());
    if (write) {
      // A Save would make every dungeon commit in the same instant, which play never does.
      Wait(Seconds(realm_.node.save_interval).count() / 2);
      RK_RETURN_IF_ERROR(
          trial::Finish([&](auto done) { realm_.node.journal.Compact(std::move(done)); }));
    }
    Wait(seconds_ - SecondsSince(start));
    return named->load();
  }

 private:
  RealmCore& realm_;
  const std::vector<Roster::Entry> dungeons_;
  const double seconds_;
};

}  // namespace

absl::Status RunWorld(const WorldOptions& options, Report& report) {
  const trial::ScratchFolder folder;
  const fs::path copy = folder.path() / "world";
  RK_RETURN_IF_ERROR(CopyAuthored(options.directory, copy));
  RK_ASSIGN_OR_RETURN(const double first_boot, TimeFirstBoot(copy, options));

  const auto start = steady_clock::now();
  RK_ASSIGN_OR_RETURN(const OpenedWorld world,
                      OpenWorld(copy, StandardProperties(), ThreadingNamed(options.threading)));
  const double restart = SecondsSince(start);
  RealmCore& realm = *world.realm;
  report.Add("dungeons", realm.DungeonNames().size());
  report.Add("objects", realm.node.telemetry.objects);
  report.Add("first_boot_s", first_boot);
  report.Add("restart_s", restart);

  // Timers that fell due during the boot are late through no fault of play. Lateness has a spell of
  // its own, as sampling would disturb it.
  Observer observer(realm, options.seconds);
  observer.Wait(std::min(options.seconds, 2.0));
  observer.ReportPlay(report);
  realm.node.telemetry.timer_lateness.Clear();
  observer.Wait(options.seconds);
  report.AddPercentiles("timer_lateness", realm.node.telemetry.timer_lateness);
  report.Add("resident_mb", ResidentBytes(getpid()) / (1 << 20));
  report.Add("resident_bytes_per_object",
             ResidentBytes(getpid()) / static_cast<double>(realm.node.telemetry.objects));

  if (options.rewrite > 0) {
    // An object's first write also gives it state of its own, which is no part of saving.
    RK_ASSIGN_OR_RETURN(const uint64_t changed, observer.Sweep(options.rewrite, /*write=*/true));
    report.Add("objects_rewritten", changed);
    for (const bool write : {false, true}) {
      realm.node.telemetry.timer_lateness.Clear();
      RK_RETURN_IF_ERROR(observer.Sweep(options.rewrite, write).status());
      report.AddPercentiles(write ? "lateness_saving" : "lateness_reading",
                            realm.node.telemetry.timer_lateness);
    }
  }
  return absl::OkStatus();
}

}  // namespace realmkeep::load

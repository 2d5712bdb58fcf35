#include <array>
#include <atomic>
#include <latch>

#include "realm/store/memory_store.h"
#include "realm/trial/rig.h"
#include "tools/realm-load/scenarios.h"

namespace realmkeep::load {
namespace {

constexpr int kHopDungeons = 64;
constexpr int kTasks = 1000;

struct Course {
  Realm* realm = nullptr;
  std::vector<std::string> names;
  std::latch running{kTasks};
  std::atomic<bool> refused = false;
};

// 64 bytes that post themselves to another dungeon until their hops are used up.
struct Hopper {
  void operator()(Dungeon& /*dungeon*/) {
    if (hops_left-- == 0) return course->running.count_down();
    here = (here + 1 + random.Below(kHopDungeons - 1)) % kHopDungeons;
    Go();
  }

  void Go() const {
    if (course->realm->Post(course->names[here], *this).ok()) return;
    course->refused = true;
    course->running.count_down();
  }

  Course* course;
  Random random;
  uint32_t here;
  int32_t hops_left;
  std::array<char, 40> cargo{};
};
static_assert(sizeof(Hopper) == 64);

}  // namespace

absl::Status Hop(const HopOptions& options, Report& report) {
  Course course;
  for (int i = 0; i < kHopDungeons; ++i) course.names.push_back(std::to_string(i));
  const trial::Game game{.author = [&](trial::Content& content) {
    for (const std::string& name : course.names) content.plans[name];
  }};
  RK_ASSIGN_OR_RETURN(
      const auto realm,
      trial::Boot(trial::ThreadedSetup(std::make_shared<MemoryStore>(), options.workers), game));
  course.realm = realm.get();

  const auto start = std::chrono::steady_clock::now();
  for (uint32_t i = 0; i < kTasks; ++i)
    Hopper{&course, Random(i), i % kHopDungeons, options.hops}.Go();
  course.running.wait();
  const std::chrono::duration<double> took = std::chrono::steady_clock::now() - start;
  if (course.refused) return Unavailable("a mailbox refused a Task");
  report.Add("tasks_per_s", 1.0 * kTasks * options.hops / took.count());
  return absl::OkStatus();
}

}  // namespace realmkeep::load

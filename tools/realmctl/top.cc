#include <unistd.h>

#include <algorithm>
#include <map>
#include <thread>
#include <tuple>
#include <vector>

#include "base/status.h"
#include "base/text.h"
#include "realm/console/live_view.h"
#include "realm/console/table.h"
#include "tools/realmctl/client.h"
#include "tools/realmctl/output.h"
#include "tools/realmctl/verbs.h"
#include "tools/realmctl/views.h"

namespace realmkeep::ctl {
namespace {

using api::DungeonReply;
using std::chrono::steady_clock;

constexpr Milliseconds kFirstPause{500};
constexpr Milliseconds kPause{1000};

struct Sample {
  steady_clock::time_point time;
  std::map<std::string, DungeonReply> dungeons;
};

// One dungeon between two samples. Rates are per second.
struct Load {
  DungeonReply now;
  double busy_percent = 0;
  double tasks = 0;
  double timers = 0;
  double moves = 0;
  double arrivals = 0;
  double departures = 0;
  // The mean over those timers.
  double lateness_ms = 0;
};

absl::StatusOr<Sample> TakeSample(const Client& client) {
  RK_ASSIGN_OR_RETURN(const api::ListReply list, client.List());
  Sample sample{steady_clock::now()};
  for (const DungeonReply& dungeon : list.dungeons()) sample.dungeons[dungeon.name()] = dungeon;
  return sample;
}

Load LoadOf(const DungeonReply& before, const DungeonReply& now, double seconds) {
  const auto rate = [&](uint64_t (DungeonReply::*counter)() const) {
    const uint64_t first = (before.*counter)();
    const uint64_t last = (now.*counter)();
    // Counters begin again when their dungeon starts.
    return static_cast<double>(last >= first ? last - first : last) / seconds;
  };
  const double timers = rate(&DungeonReply::timers);
  return {.now = now,
          .busy_percent = rate(&DungeonReply::busy_us) / 1e4,
          .tasks = rate(&DungeonReply::tasks),
          .timers = timers,
          .moves = rate(&DungeonReply::moves),
          .arrivals = rate(&DungeonReply::arrivals),
          .departures = rate(&DungeonReply::departures),
          .lateness_ms = timers > 0 ? rate(&DungeonReply::timer_lateness_us) / timers / 1e3 : 0};
}

// Busiest first.
std::vector<Load> LoadsBetween(const Sample& before, const Sample& after) {
  const double seconds = std::chrono::duration<double>(after.time - before.time).count();
  std::vector<Load> loads;
  for (const auto& [name, now] : after.dungeons) {
    const auto earlier = before.dungeons.find(name);
    loads.push_back(
        LoadOf(earlier != before.dungeons.end() ? earlier->second : DungeonReply(), now, seconds));
  }
  std::ranges::sort(loads, [](const Load& a, const Load& b) {
    return std::tie(b.busy_percent, a.now.name()) < std::tie(a.busy_percent, b.now.name());
  });
  return loads;
}

Json ToJson(std::span<const Load> loads, bool has_nodes) {
  std::vector<Json> items;
  for (const Load& load : loads) {
    items.push_back(Json::Object({{"name", load.now.name()},
                                  {"state", load.now.running() ? "running" : "stopped"},
                                  {"objects", load.now.objects()},
                                  {"busy_percent", load.busy_percent},
                                  {"tasks_per_s", load.tasks},
                                  {"timers_per_s", load.timers},
                                  {"timer_lateness_ms", load.lateness_ms},
                                  {"moves_per_s", load.moves},
                                  {"arrivals_per_s", load.arrivals},
                                  {"departures_per_s", load.departures},
                                  {"mailbox_tasks", load.now.mailbox_tasks()},
                                  {"outbox_envelopes", load.now.outbox_envelopes()}}));
    if (has_nodes) items.back().Add("node", TextOrNull(load.now.node()));
  }
  return Json::Array(items);
}

// The name comes last, so that a long one cannot push the figures off the screen.
Table ToTable(std::span<const Load> loads, bool has_nodes) {
  const auto whole = [](double rate) { return fmt::format("{:.0f}", rate); };
  Table table(has_nodes ? ">>>>>>>><<" : ">>>>>>>><");
  const auto add = [&](std::vector<std::string> row, const std::string& node) {
    if (has_nodes) row.insert(row.end() - 1, node);
    table.Add(std::move(row));
  };
  add({"BUSY%", "OBJECTS", "TIMERS/s", "LATE ms", "MOVES/s", "IN/s", "OUT/s", "QUEUED", "DUNGEON"},
      "NODE");
  for (const Load& load : loads) {
    add({load.now.running() ? fmt::format("{:.2f}", load.busy_percent) : "stopped",
         std::to_string(load.now.objects()), whole(load.timers),
         fmt::format("{:.1f}", load.lateness_ms), whole(load.moves), whole(load.arrivals),
         whole(load.departures),
         std::to_string(load.now.mailbox_tasks() + load.now.outbox_envelopes()), load.now.name()},
        load.now.node().empty() ? "-" : load.now.node());
  }
  return table;
}

std::vector<std::string> Screenful(const api::StatusReply& status, std::span<const Load> loads) {
  double busy_percent = 0;
  for (const Load& load : loads) busy_percent += load.busy_percent;
  std::vector<std::string> lines{
      fmt::format("{}: {}, {}, {:.1f}% of a core; q quits", Printable(status.name()),
                  Counted(loads.size(), "dungeon"), Counted(status.objects(), "object"),
                  busy_percent),
      status.problems().empty() ? "" : "UNHEALTHY: " + Printable(status.problems(0))};
  const size_t shown = std::min(loads.size(), MeasureScreen().rows);
  for (std::string& line : ToTable(loads.first(shown), !status.node().empty()).Lines()) {
    lines.push_back(std::move(line));
  }
  return lines;
}

absl::Status Watch(const Client& client, Sample before) {
  LiveView view;
  for (Milliseconds pause = kFirstPause; view.Wait(pause) != LiveView::Key::kQuit; pause = kPause) {
    RK_ASSIGN_OR_RETURN(const api::StatusReply status, client.Status());
    RK_ASSIGN_OR_RETURN(Sample after, TakeSample(client));
    view.Draw(Screenful(status, LoadsBetween(before, after)));
    before = std::move(after);
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status Top(const Arguments& arguments) {
  RK_ASSIGN_OR_RETURN(const Client client, Client::Connect(arguments.world));
  RK_ASSIGN_OR_RETURN(const Sample before, TakeSample(client));
  if (IsTerminal(STDOUT_FILENO) && !arguments.json) return Watch(client, before);
  std::this_thread::sleep_for(kFirstPause);
  RK_ASSIGN_OR_RETURN(const Sample after, TakeSample(client));
  const std::vector<Load> loads = LoadsBetween(before, after);
  RK_ASSIGN_OR_RETURN(const bool has_nodes, client.HasNodes());
  return Answer(arguments, ToJson(loads, has_nodes), ToTable(loads, has_nodes).ToString());
}

}  // namespace realmkeep::ctl

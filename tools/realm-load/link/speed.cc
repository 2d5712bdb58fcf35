#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/status.h"
#include "tools/realm-load/cluster/await.h"
#include "tools/realm-load/link/pair.h"
#include "tools/realm-load/scenarios.h"

namespace realmkeep::load {
namespace {

constexpr const char* kShuttlePrototypes = R"(
walker = { Shuttle = {}, Container.capacity = 100, contents = ["bag", "bag"] }
)";

constexpr const char* kShuttleScript = R"(
local Shuttle = realm.property("Shuttle", {})

local function leave(self)
  if not go(self.object) then self:after(100) end
end

function Shuttle:on_added() self:after(1) end
function Shuttle:on_timer() leave(self) end

function Shuttle:on_arrived(traveller)
  if traveller == self.object then leave(self) end
end
)";

// Its walkers leave as soon as they arrive, by calling that method.
LinkedPair::World Shuttles(int walkers, std::string_view method) {
  const std::string empty = "bounded = false\n";
  std::string full = empty;
  for (int i = 0; i < walkers; ++i)
    full += fmt::format("[[object]]\nprototype = 'walker'\nat = [{}, 0]\n", i);
  return {kShuttlePrototypes,
          fmt::format("local function go(walker) return walker:{} end{}", method, kShuttleScript),
          {full, empty}};
}

// The journeys so far, all of which are durable by the time that it returns.
using Odometer = absl::StatusOr<uint64_t> (*)(const LinkedPair&);

absl::StatusOr<uint64_t> CrossingsOf(const LinkedPair& pair) {
  RK_ASSIGN_OR_RETURN(const proto::admin::LinkReply link, pair.LinkOf(kCaller));
  RK_RETURN_IF_ERROR(pair.admin(kCaller).Save());
  return link.sent() + link.received();
}

absl::StatusOr<uint64_t> TransfersOf(const LinkedPair& pair) {
  RK_ASSIGN_OR_RETURN(const proto::admin::ListReply list, pair.admin(kCaller).List());
  RK_RETURN_IF_ERROR(pair.admin(kCaller).Save());
  return list.dungeons(0).arrivals() + list.dungeons(1).arrivals();
}

absl::Status MeasureRate(const LinkedPair& pair, Odometer odometer, double seconds,
                         std::vector<double>& rates) {
  RK_RETURN_IF_ERROR(Rest(seconds / 5));
  RK_ASSIGN_OR_RETURN(const uint64_t before, odometer(pair));
  const Stopwatch watch;
  uint64_t after = 0;
  RK_RETURN_IF_ERROR(Rest(seconds));
  RK_RETURN_IF_ERROR(Await("the travellers to get on", [&]() -> absl::Status {
    RK_ASSIGN_OR_RETURN(after, odometer(pair));
    return after > before ? absl::OkStatus() : Unavailable("they stand still");
  }));
  rates.push_back(static_cast<double>(after - before) / watch.seconds());
  return absl::OkStatus();
}

}  // namespace

absl::Status Cross(const CrossOptions& options, Report& report) {
  std::vector<double> linked, local, ratios;
  const auto over_the_link = [&](LinkedPair& pair) -> absl::Status {
    for (const Side side : {kCallee, kCaller}) RK_RETURN_IF_ERROR(pair.Start(side));
    RK_RETURN_IF_ERROR(pair.AwaitState("open"));
    return MeasureRate(pair, CrossingsOf, options.seconds, linked);
  };
  const auto within_a_realm = [&](LinkedPair& pair) -> absl::Status {
    RK_RETURN_IF_ERROR(pair.Start(kCaller));
    return MeasureRate(pair, TransfersOf, options.seconds, local);
  };
  for (int i = 0; i < options.pairs; ++i) {
    RK_RETURN_IF_ERROR(
        LinkedPair::Run(Shuttles(options.travellers / 2, "cross('peer')"), over_the_link));
    RK_RETURN_IF_ERROR(LinkedPair::Run(
        Shuttles(options.travellers, "transfer(realm.dungeon() == 'd0' and 'd1' or 'd0', {2, 1})"),
        within_a_realm));
    ratios.push_back(linked.back() / local.back());
    ShowProgress(i + 1, options.pairs, "pairs");
  }
  report.Add("crossings_per_s", Median(linked));
  report.Add("transfers_per_s", Median(local));
  report.Add("ratio", Median(ratios));
  report.Add("least_ratio", std::ranges::min(ratios));
  report.Add("greatest_ratio", std::ranges::max(ratios));
  return absl::OkStatus();
}

}  // namespace realmkeep::load

#include <fmt/format.h>

#include <map>
#include <random>
#include <span>
#include <string>
#include <vector>

#include "base/random.h"
#include "base/status.h"
#include "tools/realm-load/cluster/await.h"
#include "tools/realm-load/link/census.h"
#include "tools/realm-load/link/pair.h"
#include "tools/realm-load/scenarios.h"

namespace realmkeep::load {
namespace {

// In each realm.
constexpr int kQuayWalkers = 180;
constexpr int kQuaySmugglers = 20;

constexpr int kMostMsBeforeKill = 400;

// No timer that has crossed repeats faster than these do. The link does not admit a relic.
constexpr const char* kQuayPrototypes = R"(
floor = {}
relic = {}
portal = { Portal.realm = "peer" }
walker = { Wander.every_ms = 100, Trader = {}, Container.capacity = 100, contents = ["bag", "bag"] }
)";

// Coins change hands, so that a traveller holds natives and visitors alike.
constexpr const char* kTraderScript = R"(
local Trader = realm.property("Trader", {})
function Trader:on_added() self:every(300) end

function Trader:on_timer()
  local bag, here = self.object:children()[1], self.object:place()
  local own = bag:children()[1]
  for _, thing in ipairs(here:objects()) do
    if thing.prototype == "coin" and thing:move(bag) then break end
  end
  if own and own.prototype == "coin" then own:move(here) end
end
)";

constexpr const char* kQuayMap = R"(
legend = { "." = "floor", O = ["floor", "portal"] }
[[layer]]
map = '''
O...O
O...O
O...O
'''
)";

LinkedPair::World Quay() {
  std::string dungeon = kQuayMap;
  for (int i = 0; i < kQuayWalkers + kQuaySmugglers; ++i) {
    dungeon += fmt::format("[[object]]\nprototype = 'walker'\nat = [2, {}]\n", i % 3);
    if (i < kQuaySmugglers) dungeon += "contents = [{ prototype = 'bag', contents = ['relic'] }]\n";
  }
  return {kQuayPrototypes, kTraderScript, {dungeon}};
}

struct Victims {
  const char* name;
  std::span<const Side> sides;
};

constexpr Victims kOnlyCaller{"caller", std::span(kSides).first(1)};
constexpr Victims kOnlyCallee{"callee", std::span(kSides).last(1)};

// They come in this order, over and over.
constexpr Victims kVictims[] = {kOnlyCaller, kOnlyCallee,     {"both", kSides}, kOnlyCallee,
                                kOnlyCaller, kOnlyCaller,     kOnlyCallee,      kOnlyCallee,
                                kOnlyCaller, {"both", kSides}};

class KillTrial {
 public:
  explicit KillTrial(LinkedPair& pair) : pair_(pair) {}

  absl::Status Run(int kills, Report& report) {
    RK_RETURN_IF_ERROR(Begin());
    for (int kill = 0; kill < kills; ++kill) {
      const Victims& victims = kVictims[kill % std::size(kVictims)];
      RK_RETURN_IF_ERROR(
          Within(fmt::format("kill {} ({})", kill + 1, victims.name), Round(victims)));
      ShowProgress(kill + 1, kills, "kills");
    }
    const absl::StatusOr<PairCensus> last = Drain();
    RK_RETURN_IF_ERROR(Within("after the last kill", last.status()));
    Summarize(kills, *last, report);
    return absl::OkStatus();
  }

 private:
  // Each realm first runs alone, so that the first census owes nothing to the link.
  absl::Status Begin() {
    for (const Side side : kSides) {
      RK_RETURN_IF_ERROR(pair_.Start(side));
      RK_RETURN_IF_ERROR(pair_.Stop(side));
    }
    RK_ASSIGN_OR_RETURN(first_, PairCensus::Take(pair_));
    for (const Side side : {kCallee, kCaller}) RK_RETURN_IF_ERROR(pair_.Start(side));
    RK_RETURN_IF_ERROR(pair_.AwaitState("open"));
    return pair_.AwaitCrossings();
  }

  absl::Status Round(const Victims& victims) {
    RK_RETURN_IF_ERROR(Rest(static_cast<double>(random_.Below(kMostMsBeforeKill)) / 1e3));
    RK_RETURN_IF_ERROR(pair_.Kill(victims.sides));
    RK_ASSIGN_OR_RETURN(const PairCensus census, Audit());
    with_escrow_ += census.in_escrow > 0 ? 1 : 0;
    with_one_in_both_ += census.in_both > 0 ? 1 : 0;

    for (const Side side : victims.sides) RK_RETURN_IF_ERROR(pair_.Start(side));
    const Stopwatch watch;
    RK_RETURN_IF_ERROR(pair_.AwaitState("open"));
    reopenings_ms_[victims.name].push_back(watch.seconds() * 1e3);
    return pair_.AwaitCrossings();
  }

  // Closing the link sends every visitor home.
  absl::StatusOr<PairCensus> Drain() {
    RK_RETURN_IF_ERROR(pair_.Control(kCaller, {"close-link", "peer"}).status());
    RK_RETURN_IF_ERROR(pair_.AwaitState("closed"));
    for (const Side side : kSides) RK_RETURN_IF_ERROR(AwaitUnparking(pair_.WorldOf(side)));
    for (const Side side : kSides) RK_RETURN_IF_ERROR(pair_.Stop(side));
    RK_ASSIGN_OR_RETURN(PairCensus census, Audit());
    if (census.in_escrow > 0) return Damaged("{} are still in escrow", census.in_escrow);
    return census;
  }

  absl::StatusOr<PairCensus> Audit() const {
    RK_ASSIGN_OR_RETURN(PairCensus census, PairCensus::Take(pair_));
    RK_RETURN_IF_ERROR(census.CompareWith(first_));
    return census;
  }

  void Summarize(int kills, const PairCensus& last, Report& report) const {
    report.Add("kills_survived", kills);
    report.Add("with_travellers_in_escrow", with_escrow_);
    report.Add("with_a_traveller_in_both", with_one_in_both_);
    report.Add("objects", last.natives[kCaller].size() + last.natives[kCallee].size());
    report.Add("crossings", last.crossings);
    report.Add("refusals", last.refusals);
    std::vector<Report> rows;
    for (const auto& [name, times] : reopenings_ms_) {
      Report& row = rows.emplace_back();
      row.Add("victim", name);
      row.Add("kills", times.size());
      AddSpread(row, "ready_to_open", "ms", times);
    }
    report.Add("by_victim", rows);
  }

  LinkedPair& pair_;
  Random random_{std::random_device()()};
  PairCensus first_;
  int with_escrow_ = 0;
  int with_one_in_both_ = 0;
  std::map<std::string, std::vector<double>> reopenings_ms_;
};

}  // namespace

absl::Status KillLinked(const LinkOptions& options, Report& report) {
  return LinkedPair::Run(
      Quay(), [&](LinkedPair& pair) { return KillTrial(pair).Run(options.kills, report); });
}

}  // namespace realmkeep::load

#include "tools/realm-load/cluster/ring.h"

#include <fstream>

#include "base/status.h"
#include "tools/realm-load/cluster/regulars.h"

namespace realmkeep::load {
namespace {

constexpr int kRingSide = 32;
constexpr const char* kRunnerIdPrefix = "c0000000-0000-4000-8000-";

constexpr const char* kRingPrototypes = R"(
coin = { Name.text = "coin" }
bag = { Container.capacity = 100, contents = ["coin", "coin", "coin", "coin"] }
runner = { Container.capacity = 100, Runner = {}, contents = ["bag", "bag"] }
player = { Container.capacity = 100, contents = ["coin", "coin"] }
)";

constexpr const char* kRunnerScript = R"(
local Runner = realm.property("Runner", { journeys = 0 })

local function leave(self)
  local step = BARTERS and math.random(DUNGEONS - 1) or 1
  local to = "d" .. (tonumber(realm.dungeon():sub(2)) + step) % DUNGEONS
  local at = BARTERS and { 0, 0 } or { math.random(SIDE), math.random(SIDE) }
  if not self.object:transfer(to, at) then self:after(5) end
end

local function barter(runner)
  local bags = {}
  for _, thing in ipairs(runner:children()) do
    if thing.prototype == "bag" then bags[#bags + 1] = thing end
  end
  local bag = bags[math.random(#bags)]
  for _, place in ipairs { runner:place():objects(), runner:children() } do
    for _, thing in ipairs(place) do
      if thing.prototype == "coin" then thing:move(bag) end
    end
  end
  local coin = bag:children()[1]
  if coin and math.random(50) == 1 then
    coin:deliver(("%s%012d"):format(PREFIX, math.random(TRAVELLERS) - 1))
  elseif coin then
    coin:move(runner:place())
  end
end

function Runner:on_added() self:after(1) end
function Runner:on_timer() leave(self) end

function Runner:on_transfer_refused(traveller)
  if traveller == self.object then self:after(5) end
end

function Runner:on_arrived(traveller)
  if traveller ~= self.object then return end
  self.journeys = self.journeys + 1
  if BARTERS then barter(traveller) end
  leave(self)
end
)";

}  // namespace

absl::Status Ring::Write(const std::filesystem::path& world) const {
  for (const char* folder : {"prototypes", "dungeons", "scripts"})
    std::filesystem::create_directories(world / folder);
  std::ofstream settings(world / "realm.toml");
  settings << "name = 'Ring'\n";
  if (bots > 0) {
    settings << fmt::format(
        "players = {{ prototype = 'player', dungeon = 'd0', at = [1, 1] }}\n"
        "limits = {{ connections = {0}, connections_per_address = {0}, new_accounts = {0} }}\n",
        4 * bots);
    Regulars::WriteScript(world, dungeons, kRingSide);
  }
  std::ofstream(world / "prototypes/all.toml") << kRingPrototypes;
  std::ofstream(world / "scripts/runner.lua")
      << fmt::format("local DUNGEONS, TRAVELLERS, BARTERS, SIDE, PREFIX = {}, {}, {}, {}, '{}'",
                     dungeons, travellers, barters, kRingSide, kRunnerIdPrefix)
      << kRunnerScript;
  for (int dungeon = 0; dungeon < dungeons; ++dungeon) {
    std::ofstream file(world / fmt::format("dungeons/d{}.toml", dungeon));
    file << "bounded = false\n";
    for (int i = dungeon; i < travellers; i += dungeons) {
      file << fmt::format("[[object]]\nprototype = 'runner'\nid = '{}{:012}'\nat = [{}, {}]\n",
                          kRunnerIdPrefix, i, i % kRingSide, i / kRingSide);
    }
  }
  return absl::OkStatus();
}

absl::Status Ring::AwaitJourneys(const Fleet& fleet) const {
  RK_ASSIGN_OR_RETURN(auto before, fleet.SavedFields("Runner"));
  if (std::ssize(before) != travellers)
    return Damaged("there are {} travellers, and not {}", before.size(), travellers);
  return Await("the travellers to go on", [&]() -> absl::Status {
    RK_ASSIGN_OR_RETURN(auto now, fleet.SavedFields("Runner"));
    for (auto& [id, fields] : before) {
      if (now[id]["journeys"] <= fields["journeys"])
        return Unavailable("{} is stuck", id.ToString());
    }
    return absl::OkStatus();
  });
}

}  // namespace realmkeep::load

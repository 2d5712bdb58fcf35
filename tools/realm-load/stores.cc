
#include <chrono>

#include "base/status.h"
#include "dungeon/core.h"
#include "dungeon/events.h"
#include "dungeon/script/program.h"
#include "realm/store/memory_store.h"
#include "realm/trial/rig.h"
#include "tools/realm-load/scenarios.h"

namespace realmkeep::load {
namespace {

constexpr int kStoreRounds = 21;
// Over all rounds that is enough for the journal to outgrow the larger store, so that its
// compaction is paid for too.
constexpr int kUsesPerRound = 5000;

constexpr const char* kLedgerScript = R"(
local Ledger = realm.property("Ledger", { entries = realm.store(), size = 0 })
function Ledger:on_message(topic, count)
  if topic == "grow" then
    for _ = 1, count do
      self.size = self.size + 1
      self.entries:set("player " .. self.size, 0)
    end
    return
  end
  local key = "player " .. math.random(self.size)
  if topic == "read" then assert(self.entries:get(key)) else self.entries:set(key, math.random(1000)) end
end
)";

// A realm with one store, on the caller's thread.
class Ledger {
 public:
  Ledger() : realm_(MakeGame(), {.store = std::make_shared<MemoryStore>()}) {}

  absl::Status Fill(int entries) {
    RK_RETURN_IF_ERROR(realm_.Boot());
    for (int done = 0; done < entries; done += 1000) RK_RETURN_IF_ERROR(Send("grow", 1));
    return realm_.Save();
  }

  // In microseconds for each use. Each is a call of the handler; a save is a write with a commit of
  // its own.
  absl::StatusOr<double> Measure(std::string_view use) {
    const auto start = std::chrono::steady_clock::now();
    if (use != "save") RK_RETURN_IF_ERROR(Send(use, kUsesPerRound));
    for (int i = 0; use == "save" && i < kUsesPerRound; ++i) {
      RK_RETURN_IF_ERROR(Send("write", 1));
      RK_RETURN_IF_ERROR(realm_.Save());
    }
    const std::chrono::duration<double, std::micro> took = std::chrono::steady_clock::now() - start;
    RK_RETURN_IF_ERROR(realm_.Save());
    return took.count() / kUsesPerRound;
  }

 private:
  static trial::Game MakeGame() {
    trial::Game game{.author = [](trial::Content& content) {
      content.Define("ledger", {{.type = content.types.Find("Ledger")}});
      content.Place("office", {"ledger"}, {});
    }};
    const script::Source source{"scripts/ledger.lua", kLedgerScript};
    for (auto& property : script::Compile({&source, 1}, game.properties).properties)
      game.properties.Add(std::move(property));
    return game;
  }

  absl::Status Send(std::string_view topic, int times) {
    uint64_t failures = 0;
    RK_RETURN_IF_ERROR(realm_.In("office", [&](Dungeon& office) {
      const GameObject ledger = office.ObjectsAt({}).at(0);
      for (int i = 0; i < times; ++i) ledger.Send(Letter{.topic = topic, .body = "1000"});
      failures = DungeonCore::Of(office).script_failures;
    }));
    return failures == 0 ? absl::OkStatus() : Damaged("the ledger's script failed");
  }

  trial::SimulatedRealm realm_;
};

}  // namespace

// The two take turns, so that both meet the same moods of the machine.
absl::Status Stores(Report& report) {
  Ledger small, large;
  RK_RETURN_IF_ERROR(small.Fill(1000));
  RK_RETURN_IF_ERROR(large.Fill(100'000));
  for (const std::string use : {"read", "write", "save"}) {
    double of_small = 0, of_large = 0;
    for (int round = 0; round < kStoreRounds; ++round) {
      RK_ASSIGN_OR_RETURN(const double little, small.Measure(use));
      RK_ASSIGN_OR_RETURN(const double much, large.Measure(use));
      of_small += little / kStoreRounds;
      of_large += much / kStoreRounds;
    }
    report.Add(use + "_of_1000_us", of_small);
    report.Add(use + "_of_100000_us", of_large);
    report.Add(use + "_ratio", of_large / of_small);
  }
  return absl::OkStatus();
}

}  // namespace realmkeep::load

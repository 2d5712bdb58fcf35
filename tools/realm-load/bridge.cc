#include <algorithm>
#include <csignal>
#include <fstream>
#include <nlohmann/json.hpp>
#include <thread>

#include "realm/trial/rig.h"
#include "tools/realm-load/child.h"
#include "tools/realm-load/scenarios.h"

namespace realmkeep::load {
namespace {

namespace fs = std::filesystem;
using Seconds = std::chrono::duration<double>;
using std::chrono::steady_clock;

constexpr int kBridgedDungeons = 4;
// A shared machine's speed swings within seconds, so the two halves of a pair take turns this
// short.
constexpr Milliseconds kSlice{50};

// Their timers ask for more than any machine can do. One step in 25 is an event.
constexpr const char* kBridgedScript = R"(
local Busy = realm.property("Busy", { steps = 0 })
function Busy:on_added() self:every(1, "step") end
function Busy:on_timer()
  self.steps = self.steps + 1
  self.object:move(realm.place(math.random(64), math.random(64)))
  local luck = math.random(100)
  if luck <= 3 then realm.emit("step", { walker = self.object.id, steps = self.steps }) end
  if luck == 4 then self.object:transfer("d" .. math.random(0, 3), { 1, 1 }) end
end
)";

void WriteBridgedWorld(const fs::path& world, const std::string& sidecar) {
  for (const char* folder : {"dungeons", "scripts"}) fs::create_directories(world / folder);
  std::ofstream(world / "realm.toml")
      << (sidecar.empty() ? "" : fmt::format("bridge.connect = '{}'\n", sidecar));
  std::ofstream(world / "scripts/busy.lua") << kBridgedScript;
  for (int dungeon = 0; dungeon < kBridgedDungeons; ++dungeon) {
    std::ofstream file(world / fmt::format("dungeons/d{}.toml", dungeon));
    for (int walker = 0; walker < 1000; ++walker) file << "[[object]]\nat = [1, 1]\nBusy = {}\n";
  }
}

// A realmd that runs only when it is given a slice.
class Contestant {
 public:
  absl::Status Start(const fs::path& world, const std::string& sidecar) {
    WriteBridgedWorld(world_ = world, sidecar);
    RK_ASSIGN_OR_RETURN(daemon_, Child::StartDaemon(world, "", world / "log"));
    if (!daemon_->IsReady(std::chrono::minutes(1))) return daemon_->Failure("did not start");
    Pause();
    return absl::OkStatus();
  }

  void Run(Duration duration) {
    const auto began = steady_clock::now();
    kill(daemon_->pid(), SIGCONT);
    std::this_thread::sleep_for(duration);
    Pause();
    ran_ += steady_clock::now() - began;
  }

  absl::StatusOr<nlohmann::json> Ask(const char* verb) {
    kill(daemon_->pid(), SIGCONT);
    RK_ASSIGN_OR_RETURN(const auto asker,
                        Child::Start({"realmctl", "-w", world_, verb, "--json"}, world_ / "asked"));
    nlohmann::json answer = nlohmann::json::parse(asker->ReadLine(), nullptr, false);
    Pause();
    if (!answer.is_object()) return daemon_->Failure("did not answer");
    return answer;
  }

  // A transfer is a fixed share of the work. The time before the first slice is alike for both.
  absl::StatusOr<double> Transfers() {
    RK_ASSIGN_OR_RETURN(const nlohmann::json status, Ask("status"));
    return status["transfers"].get<double>();
  }

  double seconds() const { return ran_.count(); }
  double megabytes() const { return ResidentBytes(daemon_->pid()) / 1e6; }

 private:
  void Pause() const { kill(daemon_->pid(), SIGSTOP); }

  fs::path world_;
  std::unique_ptr<Child> daemon_;
  Seconds ran_{};
};

// A realm-sidecar in trouble. It too runs only in its realm's slices.
class Sidecar {
 public:
  Sidecar(fs::path folder, std::string fate) : folder_(std::move(folder)), fate_(std::move(fate)) {}

  absl::Status Start() {
    RK_ASSIGN_OR_RETURN(child_, Child::Start({"realm-sidecar", "--bridge", address_, "--http",
                                              "127.0.0.1:0", "--database", folder_ / "sidecar.db"},
                                             folder_ / "sidecar.log"));
    constexpr std::string_view kBefore = "ready: bridge on ";
    const std::string ready = child_->ReadLine();
    if (!ready.starts_with(kBefore)) return Unavailable("realm-sidecar did not start");
    address_ = ready.substr(kBefore.size(), ready.find(',') - kBefore.size());
    kill(child_->pid(), SIGSTOP);
    if (fate_ == "absent") child_.reset();
    return absl::OkStatus();
  }

  absl::Status RunBeside(Contestant& realm) {
    if (fate_ == "killed") kill(child_->pid(), SIGCONT);
    realm.Run(kSlice);
    if (fate_ != "killed") return absl::OkStatus();
    kill(child_->pid(), SIGSTOP);
    if (++slices_ % (std::chrono::seconds(1) / kSlice) != 0) return absl::OkStatus();
    child_.reset();
    return Start();
  }

  const std::string& address() const { return address_; }

 private:
  const fs::path folder_;
  const std::string fate_;
  std::string address_ = "127.0.0.1:0";
  std::unique_ptr<Child> child_;
  int slices_ = 0;
};

absl::StatusOr<double> RunPair(const std::string& fate, double seconds, Report& row) {
  const trial::ScratchFolder folder;
  Sidecar sidecar(folder.path(), fate);
  Contestant bare, bridged;
  RK_RETURN_IF_ERROR(sidecar.Start());
  RK_RETURN_IF_ERROR(bare.Start(folder.path() / "bare", ""));
  RK_RETURN_IF_ERROR(
      bridged.Start(folder.path() / "bridged", fate != "unused" ? sidecar.address() : ""));
  double halfway = 0;
  while (bridged.seconds() < seconds) {
    bare.Run(kSlice);
    RK_RETURN_IF_ERROR(sidecar.RunBeside(bridged));
    if (bridged.seconds() < seconds / 2) halfway = bridged.megabytes();
  }
  RK_ASSIGN_OR_RETURN(const double without, bare.Transfers());
  RK_ASSIGN_OR_RETURN(const nlohmann::json status, bridged.Ask("status"));
  const double ratio =
      status["transfers"].get<double>() / bridged.seconds() / (without / bare.seconds());
  row.Add("sidecar", fate);
  row.Add("ratio", ratio);
  for (const char* count : {"emitted", "sent", "dropped", "depth", "connects"}) {
    row.Add(count, status["bridge"][count].get<double>());
  }
  row.Add("mb_halfway", halfway);
  row.Add("mb_at_end", bridged.megabytes());
  row.Add("mb_without", bare.megabytes());
  return ratio;
}

}  // namespace

// "unused" is the control: neither half has a bridge.
absl::Status Bridge(const BridgeOptions& options, Report& report) {
  std::vector<Report> rows;
  for (const std::string fate : {"unused", "absent", "wedged", "killed"}) {
    if (options.sidecar != "all" && options.sidecar != fate) continue;
    std::vector<double> ratios;
    for (int pair = 0; pair < options.pairs; ++pair) {
      ShowProgress(pair, options.pairs, "pairs with the sidecar " + fate);
      RK_ASSIGN_OR_RETURN(const double ratio, RunPair(fate, options.seconds, rows.emplace_back()));
      ratios.push_back(ratio);
    }
    std::ranges::sort(ratios);
    report.Add(fate + "_median_ratio", ratios[ratios.size() / 2]);
  }
  report.Add("pairs", rows);
  return absl::OkStatus();
}

}  // namespace realmkeep::load

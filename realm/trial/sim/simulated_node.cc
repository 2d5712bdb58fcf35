#include "realm/trial/sim/simulated_node.h"

#include <utility>

#include "base/status.h"
#include "realm/control/cluster.h"

namespace realmkeep::trial {
namespace {

// The shortest memory in which a row that was asked for is still there at the next look.
constexpr size_t kDirectoryShards = limits::kDepotRetryMs / limits::kRenewalMs + 1;

proto::NodeRecord RecordOf(int machine) {
  proto::NodeRecord record;
  record.set_name(fmt::format("n{}", machine));
  record.set_cores(1);
  return record;
}

Settings SettingsForPlayers() {
  Settings settings{.players =
                        Settings::Players{.prototype = "player", .dungeon = kDungeonNames[0]}};
  settings.limits.commands_per_second = 100;
  return settings;
}

}  // namespace

SimulatedNode::SimulatedNode(const Kit& kit, int machine)
    : kit_(kit),
      process_(std::make_shared<Process>(kit.executor, *kit.setup.clock)),
      cluster_{
          .database = kit.wires.MakeDatabase(machine),
          .network = kit.wires.MakeNetwork(machine),
          .self = RecordOf(machine),
          .compile = [&kit](const proto::Catalog& saved,
                            const std::string& sources) { return Compile(kit, saved, sources); },
          .directory_shards = kDirectoryShards,
          .on_end = [this](const absl::Status& why) { end_ = why; }},
      joiner_(*cluster_.database, *kit.setup.clock, cluster_.self),
      next_try_(kit.setup.clock->Now()) {}

// The sources are the number of edits that the game has had.
absl::StatusOr<std::shared_ptr<const Catalog>> SimulatedNode::Compile(const Kit& kit,
                                                                      const proto::Catalog& saved,
                                                                      const std::string& sources) {
  const int latest = std::exchange(kit.weather.edits, std::stoi(sources));
  absl::StatusOr<CompiledGame> compiled = trial::Compile(*kit.game, &saved);
  kit.weather.edits = latest;
  RK_RETURN_IF_ERROR(compiled.status());
  if (compiled->catalog->revision() != saved.revision())
    return Damaged("the saved sources do not give the saved catalog");
  return std::move(compiled->catalog);
}

void SimulatedNode::TryToJoin() {
  next_try_ = kit_.setup.clock->Now() + Milliseconds(limits::kRenewalMs);
  const absl::StatusOr<cluster::Database::Joined> joined = joiner_.Try();
  if (!joined.ok()) return;
  if (const absl::Status booted = Boot(*joined); !booted.ok()) end_ = booted;
}

absl::Status SimulatedNode::Boot(const cluster::Database::Joined& joined) {
  identity_ = joined.identity;
  RealmSetup setup = kit_.setup;
  setup.dungeons = setup.services = process_;
  setup.read_plan = PlanReaderOf(kit_.game);
  setup.read_catalog = [&kit = kit_](
                           const RealmState& /*realm*/,
                           const proto::Catalog& present) -> absl::StatusOr<CatalogReading> {
    RK_ASSIGN_OR_RETURN(CompiledGame edited, trial::Compile(*kit.game, &present));
    return CatalogReading{.catalog = std::move(edited.catalog),
                          .sources = std::to_string(kit.weather.edits)};
  };
  RK_ASSIGN_OR_RETURN(const auto membership, cluster::BeginMembership(cluster_, joined, setup));
  RK_ASSIGN_OR_RETURN(const SavedRealm saved, SavedRealm::Open(*setup.store));

  CompiledGame game;
  if (joined.is_founder) {
    RK_ASSIGN_OR_RETURN(game, trial::Compile(*kit_.game, saved.catalog()));
    for (const proto::DungeonRecord& record : saved.realm().dungeons())
      game.plans.erase(record.name());
  } else {
    RK_ASSIGN_OR_RETURN(game.catalog, Compile(kit_, *saved.catalog(), saved.realm().sources()));
  }
  RK_ASSIGN_OR_RETURN(
      auto realm, cluster::JoinRealm(setup, membership, saved, std::move(game.catalog),
                                     std::to_string(kit_.weather.edits), std::move(game.plans)));
  RK_ASSIGN_OR_RETURN(
      lobby_, players::Lobby::Start(realm->node, realm->state, process_->MakeStrand("lobby"),
                                    SettingsForPlayers()));
  realm_ = std::move(realm);
  realm_->cluster->WhenServing([this, done = Counting()](const absl::Status& status) {
    is_serving_ = status.ok();
    if (!status.ok()) end_ = status;
    done(status);
  });
  return absl::OkStatus();
}

void SimulatedNode::Leave() {
  is_leaving_ = true;
  realm_->cluster->Drain(name(), [this, done = Counting()](const absl::Status& /*drained*/) {
    lobby_->Close();
    realm_->Shutdown([this, done](const absl::Status& status) {
      end_ = status;
      done(status);
    });
  });
}

Realm::Done SimulatedNode::Counting(uint64_t* successes) {
  ++unanswered_;
  return [this, successes](const absl::Status& status) {
    --unanswered_;
    if (status.ok() && successes != nullptr) ++*successes;
    if (absl::IsDataLoss(status)) kit_.weather.fault.Update(status);
  };
}

}  // namespace realmkeep::trial

#include "realm/trial/rig.h"

#include <cerrno>
#include <cstdlib>
#include <future>
#include <optional>

#include "base/check.h"
#include "realm/boot.h"
#include "task/parallel.h"

namespace realmkeep::trial {
namespace {

Content Author(const Game& game, const PropertyTypes& types) {
  Content content{types};
  game.author(content);
  for (auto& [name, plan] : content.plans) plan.source.name = name;
  return content;
}

// The realm reads `game` again whenever a daemon would read its files.
absl::StatusOr<std::unique_ptr<RealmCore>> BootShared(RealmSetup setup,
                                                      const std::shared_ptr<const Game>& game) {
  RK_ASSIGN_OR_RETURN(const SavedRealm saved, SavedRealm::Open(*setup.store));
  RK_ASSIGN_OR_RETURN(CompiledGame compiled, Compile(*game, saved.catalog()));
  if (!setup.read_plan) setup.read_plan = PlanReaderOf(game);
  setup.read_catalog = [game](const RealmState& /*realm*/,
                              const proto::Catalog& present) -> absl::StatusOr<CatalogReading> {
    RK_ASSIGN_OR_RETURN(CompiledGame edited, Compile(*game, &present));
    return CatalogReading{std::move(edited.catalog)};
  };
  for (const proto::DungeonRecord& record : saved.realm().dungeons())
    compiled.plans.erase(record.name());
  return BootRealm(setup, saved, std::move(compiled.catalog), std::move(compiled.plans));
}

}  // namespace

absl::StatusOr<CompiledGame> Compile(const Game& game, const proto::Catalog* before) {
  RK_ASSIGN_OR_RETURN(const auto types, PropertyTypes::Create(game.properties, before));
  Content content = Author(game, *types);
  RK_ASSIGN_OR_RETURN(auto catalog,
                      Catalog::Create(types, std::move(content.prototypes), before, content.logic));
  return CompiledGame{std::move(catalog), std::move(content.plans)};
}

PlanReader PlanReaderOf(std::shared_ptr<const Game> game) {
  return [game = std::move(game)](const RealmState& realm,
                                  const std::string& name) -> absl::StatusOr<DungeonPlan> {
    auto plan = Author(*game, realm.catalog()->types()).plans.extract(name);
    if (plan.empty()) return NotFound("there is no dungeon file \"{}\"", name);
    return std::move(plan.mapped());
  };
}

Patch Content::With(const Message& state) const {
  const PropertyType* type = types.Find(state.GetDescriptor()->name());
  RK_CHECK(type != nullptr);
  return Patch::Of(*type, state, DifferingFields(SerializeState(state), ""));
}

void Content::Define(std::string prototype, std::initializer_list<Patch> patches,
                     std::vector<ObjectSpec> contents) {
  PrototypeSpec& spec = prototypes.emplace_back(std::move(prototype));
  for (const Patch& patch : patches) MergePatch(spec.patches, patch);
  spec.contents = std::move(contents);
}

void Content::Place(const std::string& dungeon, ObjectSpec spec, Position at) {
  DungeonPlan& plan = plans[dungeon];
  plan.placements.push_back({static_cast<uint32_t>(plan.specs.size()), at});
  plan.specs.push_back(std::move(spec));
}

absl::StatusOr<std::unique_ptr<RealmCore>> Boot(RealmSetup setup, const Game& game) {
  return BootShared(std::move(setup), std::make_shared<Game>(game));
}

RealmSetup ThreadedSetup(std::shared_ptr<Store> store, int workers) {
  const std::shared_ptr<Clock> clock = MakeSystemClock();
  return {
      .clock = clock,
      .store = std::move(store),
      .dungeons = workers > 0 ? MakePooledExecutor(clock, workers) : MakeDedicatedExecutor(clock),
      .services = MakeDedicatedExecutor(clock),
      .threads = CoreCount()};
}

absl::Status Finish(const std::function<void(Realm::Done)>& request) {
  const auto promise = std::make_shared<std::promise<absl::Status>>();
  std::future<absl::Status> result = promise->get_future();
  request([promise](absl::Status status) { promise->set_value(std::move(status)); });
  return result.get();
}

absl::Status SaveAndCompact(RealmCore& realm) {
  RK_RETURN_IF_ERROR(Finish([&](Realm::Done done) { realm.Save(std::move(done)); }));
  return Finish([&](Realm::Done done) { realm.node.journal.Compact(std::move(done)); });
}

SimulatedRealm::SimulatedRealm(Game game, RealmSetup setup, Wrap wrap)
    : game_(std::make_shared<Game>(std::move(game))),
      setup_(std::move(setup)),
      wrap_(std::move(wrap)),
      seeds_(setup_.seed) {}

absl::Status SimulatedRealm::Boot() {
  Crash();
  executor_ = std::make_shared<SimulatedExecutor>(clock_, seeds_.Next());
  RealmSetup setup = setup_;
  setup.clock = clock_;
  setup.dungeons = setup.services = wrap_ ? wrap_(executor_) : executor_;
  setup.threads = 1;
  RK_ASSIGN_OR_RETURN(realm_, BootShared(std::move(setup), game_));
  return absl::OkStatus();
}

void SimulatedRealm::Crash() { realm_.reset(); }

absl::Status SimulatedRealm::Await(const std::function<void(Realm::Done)>& request) {
  const auto result = std::make_shared<std::optional<absl::Status>>();
  request([result](absl::Status status) { *result = std::move(status); });
  executor_->RunUntil([&] { return result->has_value(); }, std::chrono::minutes(1));
  return result->value_or(absl::DeadlineExceededError("a request was never answered"));
}

absl::Status SimulatedRealm::Save() {
  return Await([&](Realm::Done done) { realm_->Save(std::move(done)); });
}

absl::Status SimulatedRealm::In(std::string_view dungeon, std::function<void(Dungeon&)> task) {
  return Await([&](const Realm::Done& done) {
    const absl::Status posted =
        realm_->Post(dungeon, [task = std::move(task), done](Dungeon& here) {
          task(here);
          done(absl::OkStatus());
        });
    if (!posted.ok()) done(posted);
  });
}

ScratchFolder::ScratchFolder() {
  std::string name = std::filesystem::temp_directory_path() / "realmkeep-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) {
    throw std::filesystem::filesystem_error("cannot make a temporary folder", name,
                                            {errno, std::generic_category()});
  }
  path_ = name;
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

}  // namespace realmkeep::trial

#include "realm/content_test/test_realm.h"

#include "realm/store/memory_store.h"
#include "realm/world/plan_file.h"
#include "realm/world/world.h"

namespace realmkeep::content_test {

absl::StatusOr<std::unique_ptr<TestRealm>> TestRealm::Open(const std::filesystem::path& directory,
                                                           const PropertyRegistry& native,
                                                           uint64_t seed) {
  RK_ASSIGN_OR_RETURN(WorldTypes read, ReadTypes(directory, native, nullptr));
  if (read.types == nullptr) return Invalid("the world's scripts have mistakes");
  std::unique_ptr<TestRealm> test_realm(new TestRealm(directory, seed));
  const auto no_dungeon = [](std::string_view /*name*/) { return false; };
  test_realm->settings_ = ReadWorld(directory, *read.types, {.wanted = no_dungeon}).settings;
  test_realm->scripts_ = read.scripts;
  test_realm->game_ = {read.properties, [directory, read](trial::Content& content) {
                         World world = ReadWorld(directory, content.types);
                         content.prototypes = std::move(world.prototypes);
                         content.plans = std::move(world.plans);
                         content.logic = LogicOf(read, world);
                       }};
  return test_realm;
}

void TestRealm::Reset() {
  players_.reset();
  realm_.reset();
  random_ = Random(seed_);
  told_.clear();
  emitted_.clear();
}

absl::Status TestRealm::Boot() {
  if (realm_ != nullptr) return absl::OkStatus();
  auto realm = std::make_unique<trial::SimulatedRealm>(
      game_,
      RealmSetup{.store = std::make_shared<MemoryStore>(),
                 .seed = seed_,
                 .save_interval = settings_.save_interval,
                 .calendar = settings_.calendar,
                 .on_output = [this](const Dungeon&, const Output& output) { Collect(output); },
                 .read_plan =
                     [this](const RealmState& asker, const std::string& name) {
                       return ReadPlanFile(directory_, name, *asker.catalog(),
                                           asker.roster.Names());
                     }});
  RK_RETURN_IF_ERROR(realm->Boot());
  realm_ = std::move(realm);
  players_ = std::make_unique<FakePlayers>(*realm_, settings_);
  RK_RETURN_IF_ERROR(players_->Open());
  RunFor({});
  // As in a daemon, nobody sees a boot that is not durable.
  return realm_->Save();
}

void TestRealm::RunFor(Duration duration) {
  const Time end = realm_->clock().Now() + duration;
  while (realm_->executor().Step(end)) pace_();
  realm_->clock().AdvanceTo(end);
}

absl::StatusOr<std::vector<script::Operand>> TestRealm::Perform(
    const std::string& dungeon, const script::Operation& operation) {
  RK_RETURN_IF_ERROR(Boot());
  RK_RETURN_IF_ERROR((*realm_)->state.roster.Find(dungeon).status());
  absl::StatusOr<std::vector<script::Operand>> results;
  RK_RETURN_IF_ERROR(realm_->In(dungeon, [&](Dungeon& here) {
    results = script::Perform(DungeonCore::Of(here), scripts_, operation);
  }));
  RunFor({});
  return results;
}

absl::Status TestRealm::Wait(Duration duration) {
  RK_RETURN_IF_ERROR(Boot());
  RunFor(duration);
  return absl::OkStatus();
}

absl::Status TestRealm::Restart(Duration downtime, bool save) {
  RK_RETURN_IF_ERROR(Boot());
  players_->RememberWhoPlays();
  if (save) {
    players_->Close();
    RK_RETURN_IF_ERROR(
        realm_->Await([&](Realm::Done done) { (*realm_)->Shutdown(std::move(done)); }));
  }
  realm_->Crash();
  realm_->clock().AdvanceTo(realm_->clock().Now() + downtime);
  if (absl::Status booted = realm_->Boot(); !booted.ok()) {
    Reset();
    return booted;
  }
  RunFor({});
  return players_->Open();
}

absl::StatusOr<FakePlayers*> TestRealm::Players() {
  RK_RETURN_IF_ERROR(Boot());
  return players_.get();
}

absl::Status TestRealm::With(ObjectId id, const std::function<void(GameObject)>& task) {
  RK_ASSIGN_OR_RETURN(const std::string dungeon, DungeonToAsk(id));
  absl::Status found = NotFound("the object is gone, or out of play");
  RK_RETURN_IF_ERROR(realm_->In(dungeon, [&](Dungeon& here) {
    if (!here.Find(id)) return;
    found = absl::OkStatus();
    task(here.Find(id));
  }));
  RunFor({});
  return found;
}

std::vector<std::string> TestRealm::TakeTold(ObjectId object) {
  FakePlayer* const player = players_ != nullptr ? players_->Find(object) : nullptr;
  return std::exchange(player != nullptr ? player->told : told_[object], {});
}

absl::StatusOr<std::vector<std::string>> TestRealm::DungeonNames() {
  RK_RETURN_IF_ERROR(Boot());
  return (*realm_)->DungeonNames();
}

absl::StatusOr<std::string> TestRealm::DungeonToAsk(ObjectId id) {
  RK_RETURN_IF_ERROR(Boot());
  const RealmCore& realm = **realm_;
  const auto runs = [](const Roster::Entry& dungeon) {
    return dungeon.port != nullptr && dungeon.port->open();
  };
  const std::optional<Roster::Entry> home =
      realm.state.roster.Find(realm.state.directory->WhereToLook(id));
  if (home && runs(*home)) return home->name;
  for (const Roster::Entry& dungeon : realm.state.roster.All()) {
    if (runs(dungeon)) return dungeon.name;
  }
  return NotFound("no dungeon is running");
}

void TestRealm::Print(const std::string& where, const std::string& text) {
  KeepLatest(printed_, where + ": " + text);
}

void TestRealm::Fail(script::Failure failure) {
  constexpr size_t kMost = 1000;
  if (failures_.size() < kMost) failures_.push_back(std::move(failure));
}

void TestRealm::Collect(const Output& output) {
  switch (output.kind) {
    case Output::kTell:
      return KeepLatest(told_[output.object], output.text);
    case Output::kDisplay:
    case Output::kListen:
    case Output::kChannel:
      return;
    case Output::kEmit:
      return KeepLatest(emitted_, output);
    case Output::kPrint:
      return Print(output.topic, output.text);
    case Output::kFailure:
      const size_t colon = output.topic.rfind(':');
      Fail({script::Line{output.topic.substr(0, colon), std::stoi(output.topic.substr(colon + 1))},
            output.text, /*overran=*/false, /*traceback=*/{}, output.detail});
  }
}

}  // namespace realmkeep::content_test

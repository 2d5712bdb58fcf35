#include "realm/trial/sim/simulation.h"

#include <algorithm>
#include <iterator>

#include "dungeon/objects/character.h"
#include "dungeon/objects/traits.h"
#include "dungeon/rebuild/rebuild.h"
#include "proto/fields.h"
#include "realm/control/registrar.h"
#include "realm/trial/sim/auditor.h"
#include "realm/trial/sim/faults.h"
#include "realm/trial/sim/scripted_pilgrims.h"

namespace realmkeep::trial {
namespace {

constexpr int kEpisodes = 40;

class Simulation {
 public:
  Simulation(uint64_t seed, SimulationCounts& counts)
      : random_(seed),
        counts_(counts),
        realm_(MakeScriptedPilgrimGame(weather_, seed), ChooseSetup(), [this](auto executor) {
          return stalls_.Wrap(std::move(executor), realm_.clock());
        }) {
    store_->after_write = [this] { verdict_.Update(Audit()); };
  }

  absl::Status Run() {
    RK_RETURN_IF_ERROR(Boot());
    for (int episode = 0; episode < kEpisodes; ++episode) {
      RK_RETURN_IF_ERROR(Disturb());
      Command(AnyCharacter(random_));
      // A count of turns, not a span of time, so that the next blow may fall between any two.
      const Time limit = Now() + Milliseconds(300);
      for (uint64_t turns = random_.Below(40); turns > 0 && realm_.executor().Step(limit);
           --turns) {
        RK_RETURN_IF_ERROR(Verdict());
      }
    }
    RK_RETURN_IF_ERROR(Drain());
    counts_.transfers += realm_->node.telemetry.transfers;
    counts_.letters += auditor_.letters_settled();
    counts_.chain_steps += weather_.verses;
    counts_.parcels += weather_.deliveries;
    counts_.returned_parcels += weather_.returns;
    counts_.retirements += auditor_.retirements();
    counts_.compactions += store_->compactions;
    counts_.failed_writes += store_->failed_writes;
    RK_ASSIGN_OR_RETURN(const SavedRealm saved, SavedRealm::Open(*store_));
    RK_ASSIGN_OR_RETURN(const uint32_t hash, HashOfSaved(saved));
    counts_.state_hash += hash;
    return absl::OkStatus();
  }

 private:
  template <class T>
  T Choose(std::initializer_list<T> choices) {
    return choices.begin()[random_.Below(choices.size())];
  }

  // Bounds are small, so that they are reached; and a batch is one entry, so that the store passes
  // through every prefix of the journal.
  RealmSetup ChooseSetup() {
    return {.store = store_,
            .seed = random_.Next(),
            .save_interval = Milliseconds(Choose({10, 200, 5000})),
            .journal_room = {.queued_bytes = Choose<size_t>({2000, 20'000, 1 << 20}),
                             .batch_bytes = 1,
                             .min_compaction_bytes = 0},
            .post_room = {.posted = Choose<size_t>({1, 2, 256}),
                          .outbox = Choose<size_t>({2, 8, 1000})},
            .on_output =
                [this](const Dungeon& /*dungeon*/, const Output& output) {
                  if (output.kind == Output::kFailure) verdict_.Update(Damaged("{}", output.text));
                  if (output.kind == Output::kEmit) ++counts_.commands;
                },
            .admin_verbs =
                [this](DungeonCore& core, const proto::Input& verb, Reply::Result& result) {
                  Meddle(weather_, core.Find(IdOf(verb.about())));
                  result = proto::InputResult();
                }};
  }

  Time Now() const { return realm_.clock().Now(); }
  const char* AnyName() { return kDungeonNames[random_.Below(std::size(kDungeonNames))]; }
  absl::Status Verdict() const { return verdict_.ok() ? weather_.fault : verdict_; }

  // Every request must be answered, unless a crash intervenes.
  Realm::Done Counting(uint64_t* successes = nullptr) {
    ++unanswered_;
    return [this, successes](const absl::Status& status) {
      --unanswered_;
      if (status.ok() && successes != nullptr) ++*successes;
      if (absl::IsDataLoss(status)) verdict_.Update(status);
    };
  }

  absl::Status Disturb() {
    const std::string name = AnyName();
    const Duration a_while = Milliseconds(random_.Below(2000));
    switch (random_.Below(28)) {
      case 0:
      case 1:
        return CrashAndBoot(a_while);
      case 2:
      case 3:
      case 4:
        realm_->Stop(name, Counting(&counts_.stops));
        break;
      case 5:
      case 6:
      case 7:
        realm_->Start(name, Counting());
        break;
      case 8:
      case 9:
        // Never by force where the dungeon may be private, so that no visitor may be lost there.
        realm_->Delete(name, name < kDungeonNames[kAuthoredDungeons] && random_.Below(2) == 0,
                       Counting(&counts_.deletes));
        break;
      case 10:
      case 11:
        realm_->Create(name, kDungeonNames[random_.Below(kAuthoredDungeons)], Counting());
        break;
      case 12:
        store_->failures_ahead = static_cast<int>(1 + random_.Below(3));
        break;
      case 13:
        stalls_.Stall(Choose({"journal", "journal", "compactor", "registrar"}), Now() + a_while);
        break;
      case 14:
      case 15:
        stalls_.Stall("d:" + name, Now() + a_while / 4);
        break;
      case 16:
        if (random_.Below(8) == 0) Flood(name);
        break;
      case 17:
        realm_->Save(Counting());
        break;
      case 18:
      case 19:
        ++weather_.edits;
        realm_->Reload(std::make_shared<ReloadReport>(), Counting(&counts_.reloads));
        break;
      case 20:
        realm_->Rebuild(name, /*dry_run=*/random_.Below(2) == 0, std::make_shared<RebuildSummary>(),
                        Counting(&counts_.rebuilds));
        break;
      case 21:
      case 22:
      case 23:
        // Twice, as two gateways might.
        for (const ObjectId character : {AnyCharacter(random_), AnyCharacter(random_)})
          LogIn(character, name);
        break;
      case 24:
      case 25:
        for (const auto& [id, is] : auditor_.objects()) {
          if (is.dungeon == kParked && random_.Below(4) == 0) Edit(id, name);
        }
        break;
      default:
        for (const auto& [id, is] : auditor_.objects()) {
          if (is.dungeon == kParked) realm_->Unpark(id, {name}, Counting(&counts_.unparks));
        }
    }
    return absl::OkStatus();
  }

  void LogIn(ObjectId character, const std::string& start) {
    const bool is_new = realm_->state.directory->EntryOf(character) == DungeonId::kNone;
    Registrar::Request(
        realm_->state, Counting(&counts_.logins), [=](Registrar& registrar, const Done& done) {
          return is_new
                     ? registrar.entrance().MakeCharacter(character, "Ann", "player", {start}, done)
                     : registrar.entrance().Recall(character, {start}, done);
        });
  }

  // As a lobby would, but it does not ask again after a miss.
  void Command(ObjectId character) {
    proto::Input seat;
    SetId(character, *seat.mutable_player()->mutable_character());
    proto::Input command = seat;
    seat.mutable_player()->mutable_seat_request()->set_sight(4);
    proto::PlayerInput::Command& order = *command.mutable_player()->mutable_command();
    order.set_verb(Choose({"count", "count", "n", "s"}));
    order.set_text(order.verb() == "count" ? fmt::format("1 {}", ++commands_) : "");
    const DungeonId where = realm_->state.directory->WhereToLook(character);
    for (const proto::Input& input : {seat, command})
      realm_->state.Post(where, Share(input)).IgnoreError();
  }

  void Edit(ObjectId parked, const std::string& elsewhere) {
    proto::Input verb;
    SetId(parked, *verb.mutable_about());
    const bool relocates = IsCharacter(parked) && random_.Below(2) == 0;
    Registrar::Request(
        realm_->state, Counting(&counts_.edits), [=](Registrar& registrar, const Done& done) {
          if (relocates) return registrar.entrance().Relocate(parked, {elsewhere}, done);
          return registrar.entrance().Edit(
              verb, {elsewhere}, [done](const Reply::Result& result) { done(result.status()); });
        });
  }

  // The last character has no account, so what is sent to it goes back unless it exists.
  absl::Status Boot() {
    RK_RETURN_IF_ERROR(realm_.Boot());
    for (uint64_t i = 0; i + 1 < kCharacters; ++i)
      realm_->state.directory->PutAccount(
          {.name = std::to_string(i), .character = CharacterNumbered(i)});
    return absl::OkStatus();
  }

  void Flood(const std::string& name) {
    stalls_.Stall("d:" + name, Now() + Milliseconds(100));
    absl::Status posted;
    while (posted.ok()) posted = realm_->Post(name, [](Dungeon& /*dungeon*/) {});
    if (absl::IsUnavailable(posted)) ++counts_.full_mailboxes;
  }

  absl::Status CrashAndBoot(Duration downtime) {
    // Now and then it strikes during a shutdown.
    if (random_.Below(4) == 0) {
      realm_->Shutdown(Counting());
      for (uint64_t turns = random_.Below(40); turns > 0; --turns) realm_.executor().Step(Now());
    }
    ++counts_.crashes;
    counts_.transfers += realm_->node.telemetry.transfers;
    realm_.Crash();
    unanswered_ = 0;
    realm_.clock().AdvanceTo(Now() + downtime);
    return Boot();
  }

  absl::Status Audit() {
    ++counts_.prefixes;
    RK_ASSIGN_OR_RETURN(const SavedRealm saved, SavedRealm::Open(*store_));
    RK_RETURN_IF_ERROR(auditor_.Check(saved, realm_->state.catalog()));
    for (const auto& [id, is] : auditor_.objects()) {
      if (is.pilgrim && addressed_.insert(id).second) weather_.addresses.push_back(id);
    }
    return absl::OkStatus();
  }

  bool RequestsAreSettled() const {
    const auto retiring = [](const Roster::Entry& dungeon) { return dungeon.record->has_exit(); };
    return realm_->state.private_dungeon_requests.CheckRoom(limits::kMaxPrivateDungeons).ok() &&
           std::ranges::none_of(realm_->state.roster.All(), retiring);
  }

  absl::Status Drain() {
    weather_.calm = true;
    store_->failures_ahead = 0;
    const auto quiet = [&] {
      return !Verdict().ok() ||
             (unanswered_ == 0 && realm_->node.telemetry.in_transit == 0 && RequestsAreSettled());
    };
    if (!realm_.executor().RunUntil(quiet, std::chrono::minutes(1))) {
      return Damaged("{} requests and {} travellers never ended", unanswered_,
                     realm_->node.telemetry.in_transit.load());
    }
    // Letters may be pausing between looks, and the last rites may not be over.
    absl::Status drained;
    for (int round = 0; round < 100; ++round) {
      const uint64_t verses = weather_.verses;
      drained = CheckWaitingParcels();
      RK_RETURN_IF_ERROR(realm_.Save());
      RK_RETURN_IF_ERROR(Verdict());
      if (drained.ok()) drained = auditor_.CheckDrained(*realm_);
      if (drained.ok()) {
        drained = CompareLiveWithSaved();
        // Comparing takes turns, in which a rite may go on, or the depot try a parcel again.
        const bool stood_still = weather_.verses == verses && auditor_.CheckDrained(*realm_).ok();
        if (drained.ok() || stood_still) return drained;
      }
      realm_.executor().RunFor(Milliseconds(limits::kMaxLetterRetryMs));
    }
    return drained;
  }

  // A parcel may go on waiting only for a reason that holds.
  absl::Status CheckWaitingParcels() {
    std::vector<std::pair<ObjectId, ObjectId>> goals;
    RK_RETURN_IF_ERROR(realm_.Await([&](Realm::Done done) {
      Registrar::Request(realm_->state, std::move(done),
                         [&](Registrar& registrar, const Done& done) {
                           for (const auto& [id, parcel] : registrar.depot().parcels())
                             goals.emplace_back(id, parcel.label.goal());
                           done(absl::OkStatus());
                           return absl::OkStatus();
                         });
    }));
    for (const auto& [parcel, goal] : goals) {
      const DungeonId where = realm_->state.directory->WhereToLook(goal);
      const std::optional<Roster::Entry> dungeon = realm_->state.roster.Find(where);
      bool has_reason = !goal || where == kParked || where == kBirthplaceOfCharacters ||
                        (dungeon && dungeon->port == nullptr);
      if (dungeon && dungeon->port != nullptr) {
        RK_RETURN_IF_ERROR(realm_.In(dungeon->name, [&, goal = goal](Dungeon& here) {
          const ObjectTable& table = DungeonCore::Of(here).table;
          has_reason = here.Find(goal) && RoomIn(table, table.Find(goal)) == 0;
        }));
      }
      if (!has_reason) return Damaged("the parcel {} waits for no reason", parcel.ToString());
    }
    return absl::OkStatus();
  }

  // Catches a change that never reached a commit.
  absl::Status CompareLiveWithSaved() {
    Portraits live;
    for (const Roster::Entry& dungeon : realm_->state.roster.All()) {
      if (dungeon.port == nullptr) continue;
      RK_RETURN_IF_ERROR(
          realm_.In(dungeon.name, [&](Dungeon& here) { Portray(DungeonCore::Of(here), live); }));
    }
    RK_ASSIGN_OR_RETURN(const SavedRealm saved, SavedRealm::Open(*store_));
    RK_RETURN_IF_ERROR(CompareWithSaved(live, saved));
    return Verdict();
  }

  Random random_;
  SimulationCounts& counts_;
  Weather weather_;
  Stalls stalls_;
  Auditor auditor_;
  const std::shared_ptr<FaultyStore> store_ = std::make_shared<FaultyStore>();
  SimulatedRealm realm_;
  std::set<ObjectId> addressed_;
  absl::Status verdict_;
  int unanswered_ = 0;
  int commands_ = 0;
};

}  // namespace

SimulationCounts& SimulationCounts::operator+=(const SimulationCounts& other) {
  using Counts = SimulationCounts;
  for (const auto count : {&Counts::prefixes,    &Counts::crashes,       &Counts::transfers,
                           &Counts::letters,     &Counts::parcels,       &Counts::returned_parcels,
                           &Counts::chain_steps, &Counts::stops,         &Counts::deletes,
                           &Counts::unparks,     &Counts::logins,        &Counts::edits,
                           &Counts::reloads,     &Counts::rebuilds,      &Counts::retirements,
                           &Counts::compactions, &Counts::failed_writes, &Counts::full_mailboxes,
                           &Counts::commands,    &Counts::state_hash}) {
    this->*count += other.*count;
  }
  return *this;
}

absl::Status Simulate(uint64_t seed, SimulationCounts& counts) {
  return Within(fmt::format("seed {}", seed), Simulation(seed, counts).Run());
}

}  // namespace realmkeep::trial

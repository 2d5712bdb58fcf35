#include "realm/trial/sim/cluster_simulation.h"

#include <algorithm>
#include <memory>
#include <optional>
#include <set>
#include <utility>
#include <vector>

#include "base/status.h"
#include "dungeon/rebuild/rebuild.h"
#include "proto/fields.h"
#include "realm/control/cluster.h"
#include "realm/control/rebuild_summary.h"
#include "realm/control/registrar.h"
#include "realm/trial/sim/auditor.h"
#include "realm/trial/sim/scripted_pilgrims.h"
#include "realm/trial/sim/simulated_node.h"

namespace realmkeep::trial {
namespace {

constexpr int kClusterEpisodes = 24;
constexpr uint64_t kMostStates = 20'000;

// One login of one account, which counts aloud.
struct Counter final : players::Client {
  std::optional<command::Screen> screen() const override { return std::nullopt; }
  void OnSeated() override {}
  void OnRoom() override { ++answered; }
  void Tell(std::string /*text*/, uint32_t /*refused*/) override {}
  void Show(std::string /*view*/) override {}
  void Dismiss(std::string /*reason*/) override { node = nullptr; }

  // Null once it is over.
  SimulatedNode* node = nullptr;
  const players::Account* account = nullptr;
  uint32_t sent = 0;
  uint32_t answered = 0;
};

class ClusterSimulation {
 public:
  ClusterSimulation(uint64_t seed, ClusterCounts& counts)
      : random_(seed),
        counts_(counts),
        is_gentle_(random_.Below(4) == 0),
        executor_(std::make_shared<SimulatedExecutor>(clock_, random_.Next())),
        wires_(*executor_, *clock_, database_, random_.Next()),
        kit_{executor_, wires_, weather_,
             std::make_shared<Game>(MakeScriptedPilgrimGame(weather_, seed)), ChooseSetup()},
        nodes_(Choose<size_t>({2, 3, 3})),
        restarts_(nodes_.size()) {
    weather_.ids_may_repeat = false;
    wires_.after_write = [this] { verdict_.Update(Audit()); };
  }

  ~ClusterSimulation() {
    nodes_.clear();
    executor_->Halt();
  }

  absl::Status Run() {
    RK_RETURN_IF_ERROR(Open());
    wires_.odds = {Choose<uint64_t>({0, 0, 2, 10}), Choose<uint64_t>({0, 0, 2, 10}),
                   Choose<uint64_t>({0, 0, 2, 10}), Choose<uint64_t>({0, 0, 1, 4})};
    weather_.calm = false;
    for (int episode = 0; episode < kClusterEpisodes; ++episode) {
      random_.Below(2) == 0 ? Command() : Disturb();
      Count();
      // A count of turns, not a span of time, so that the next blow may fall between any two.
      const Time limit = Now() + Milliseconds(400);
      for (uint64_t turns = random_.Below(Choose({10, 100, 400})); turns > 0 && Step(limit);
           --turns)
        RK_RETURN_IF_ERROR(Verdict());
    }
    RK_RETURN_IF_ERROR(Drain());
    if (is_gentle_) RK_RETURN_IF_ERROR(CheckNothingWasUndone());
    AddUp();
    return absl::OkStatus();
  }

 private:
  // What a replica has, and what the auditor knew then.
  struct Replica {
    cluster::MemoryDatabase::Replica contents;
    Auditor auditor;
  };

  template <class T>
  T Choose(std::initializer_list<T> choices) {
    return choices.begin()[random_.Below(choices.size())];
  }

  // As in the simulation of one machine.
  RealmSetup ChooseSetup() {
    return {
        .clock = clock_,
        .seed = random_.Next(),
        .save_interval = Milliseconds(Choose({300, 1000, 5000})),
        .journal_room = {.queued_bytes = Choose<size_t>({5000, 1 << 20}),
                         .batch_bytes = Choose<size_t>({1, 1, 1 << 20}),
                         .min_compaction_bytes = Choose<size_t>({0, 20'000})},
        .post_room = {.posted = Choose<size_t>({1, 2, 256}), .outbox = Choose<size_t>({4, 1000})},
        .on_output =
            [this](const Dungeon& /*dungeon*/, const Output& output) {
              if (output.kind == Output::kFailure || (output.kind == Output::kPrint && is_gentle_))
                verdict_.Update(Damaged("{}", output.text));
            },
        .admin_verbs =
            [this](DungeonCore& core, const proto::Input& verb, Reply::Result& result) {
              Meddle(weather_, core.Find(IdOf(verb.about())));
              result = proto::InputResult();
            }};
  }

  Time Now() const { return clock_->Now(); }
  absl::Status Verdict() const { return verdict_.ok() ? weather_.fault : verdict_; }
  const char* AnyName() { return kDungeonNames[random_.Below(std::size(kDungeonNames))]; }
  int AnyMachine() { return static_cast<int>(random_.Below(nodes_.size())); }

  // Null if the one that chance picks does not serve.
  SimulatedNode* AnyNode() {
    SimulatedNode* const node = nodes_[AnyMachine()].get();
    return node != nullptr && node->is_serving() && !node->process().is_frozen() ? node : nullptr;
  }

  bool AllServe() const {
    return std::ranges::all_of(nodes_, [](const auto& node) {
      return node != nullptr && node->is_serving() && node->unanswered() == 0;
    });
  }

  // One turn, after doing what a supervisor would. False if there is none before `limit`.
  bool Step(Time limit) {
    Time next = limit;
    for (size_t machine = 0; machine < nodes_.size(); ++machine) {
      std::unique_ptr<SimulatedNode>& node = nodes_[machine];
      if (node != nullptr && node->end()) Bury(machine);
      if (node == nullptr && restarts_[machine] <= Now())
        node = std::make_unique<SimulatedNode>(kit_, machine);
      if (node != nullptr && node->next_try() <= Now()) node->TryToJoin();
      next = std::min(next, node == nullptr ? restarts_[machine]
                            : node->end()   ? Now()
                                            : node->next_try());
    }
    if (executor_->Step(next)) return true;
    clock_->AdvanceTo(next);
    return next < limit;
  }

  absl::Status RunUntil(std::string_view what, const std::function<bool()>& done) {
    const Time limit = Now() + std::chrono::seconds(90);
    while (!done()) {
      if (!Step(limit)) return Damaged("{} never came to pass", what);
      RK_RETURN_IF_ERROR(Verdict());
    }
    return absl::OkStatus();
  }

  absl::Status Await(std::string_view what, const std::function<void(Realm::Done)>& request) {
    const auto result = std::make_shared<std::optional<absl::Status>>();
    request([result](absl::Status status) { *result = std::move(status); });
    RK_RETURN_IF_ERROR(RunUntil(what, [&] { return result->has_value(); }));
    return **result;
  }

  // The first node's first two accounts get the ids that pilgrims know.
  absl::Status Open() {
    weather_.calm = true;
    RK_RETURN_IF_ERROR(RunUntil("a cluster", [&] { return AllServe(); }));
    players::Accounts& accounts = nodes_[0]->lobby().accounts();
    for (const char* name : {"ann", "bob"}) accounts.Add(name, "");
    return Await("accounts", [&](const Realm::Done& done) {
      accounts.WhenSaved([done] { done(absl::OkStatus()); });
    });
  }

  void Bury(size_t machine) {
    const absl::Status why = nodes_[machine]->end().value_or(absl::OkStatus());
    if (cluster::EndsLife(why)) {
      ++counts_["nodes_that_learnt_of_their_end"];
      has_undone_play_ = true;
    } else if (!why.ok() && !absl::IsUnavailable(why)) {
      verdict_.Update(Within("a node has failed", why));
    }
    for (const std::shared_ptr<Counter>& counter : counters_) {
      if (counter->node == nodes_[machine].get()) counter->node = nullptr;
    }
    if (const RealmCore* const realm = nodes_[machine]->realm())
      counts_["transfers"] += realm->node.telemetry.transfers;
    nodes_[machine].reset();
    restarts_[machine] = Now() + Milliseconds(weather_.calm ? 0 : random_.Below(1500));
  }

  // The clocks only decide when, so any node may be fenced at any moment.
  void Suspect(int machine) {
    const SimulatedNode* const node = nodes_[machine].get();
    if (node != nullptr)
      database_.Fence(node->identity(), node->identity().boot, /*only_if_lapsed=*/false)
          .IgnoreError();
  }

  void Disturb() {
    const int machine = AnyMachine(), other = AnyMachine();
    SimulatedNode* const node = nodes_[machine].get();
    const Time soon = Now() + Milliseconds(random_.Below(800));
    const Time until =
        is_gentle_ || random_.Below(4) != 0 ? soon : Now() + Milliseconds(random_.Below(7000));
    const bool suspects = !is_gentle_ && random_.Below(2) == 0;
    if (node == nullptr) return;
    switch (random_.Below(is_gentle_ ? 9 : 12)) {
      case 0:
        ++counts_["freezes"];
        node->process().Freeze(until);
        break;
      case 1:
        ++counts_["partitions"];
        wires_.Cut(machine, other, until);
        if (random_.Below(2) == 0) wires_.Cut(other, machine, until);
        break;
      case 2:
        ++counts_["cuts_from_the_database"];
        random_.Below(2) == 0 ? wires_.Cut(machine, Wires::kDatabase, until)
                              : wires_.Cut(Wires::kDatabase, machine, until);
        break;
      case 3:
      case 4:
        return node->process().Stall(Choose({"journal", "journal", "surveyor", "exchange",
                                             "adopter", "registrar", "lobby", "d:a", "d:b"}),
                                     soon);
      case 5:
        // Its players would be parked with it, so a gentle seed keeps one node up.
        if (node->is_serving() && (!is_gentle_ || AllServe()) && random_.Below(2) == 0) {
          ++counts_["drains"];
          node->Leave();
        }
        return;
      case 6:
      case 7:
      case 8:
        return Migrate(*nodes_[machine], fmt::format("n{}", other));
      case 9:
      case 10:
        ++counts_["kills"];
        if (random_.Below(8) != 0) Suspect(machine);
        return Bury(machine);
      default:
        if (replica_ && random_.Below(3) == 0) Promote();
        return;
    }
    if (suspects) Suspect(machine);
  }

  void Migrate(SimulatedNode& node, const std::string& to) {
    if (!node.is_serving()) return;
    const DungeonId id =
        random_.Below(4) == 0
            ? kRegistrar
            : node.realm()->state.directory->Find(random_.Below(8) == 0 ? "@vault" : AnyName());
    node.realm()->cluster->Migrate(id, to, node.Counting(&counts_["migrations"]));
  }

  void Promote() {
    ++counts_["promotions"];
    weather_.ids_may_repeat = true;
    database_.Promote(replica_->contents);
    auditor_ = std::exchange(replica_, std::nullopt)->auditor;
    catalog_ = nullptr;
  }

  // What admins and players ask of any node.
  void Command() {
    SimulatedNode* const node = AnyNode();
    if (node == nullptr) return;
    RealmCore& realm = *node->realm();
    const std::string name = AnyName();
    const auto counting = [&](const char* what) { return node->Counting(&counts_[what]); };
    switch (random_.Below(16)) {
      case 0:
      case 1:
        return realm.Stop(name, counting("stops"));
      case 2:
      case 3:
        return realm.Start(name, counting("starts"));
      case 4:
        for (const Roster::Entry& dungeon : realm.state.roster.All()) {
          const bool may_force = dungeon.name < kDungeonNames[kAuthoredDungeons];
          if (dungeon.port == nullptr) realm.Delete(dungeon.name, may_force, counting("deletes"));
        }
        return;
      case 5:
        return realm.Create(name, kDungeonNames[random_.Below(kAuthoredDungeons)],
                            counting("creations"));
      case 6:
      case 7:
        ++weather_.edits;
        return realm.Reload(std::make_shared<ReloadReport>(), counting("reloads"));
      case 8:
        return realm.Rebuild(name, /*dry_run=*/false, std::make_shared<RebuildSummary>(),
                             counting("rebuilds"));
      case 9:
      case 10:
        for (const auto& [id, is] : auditor_.objects()) {
          if (is.dungeon != kParked || IsCharacter(id)) continue;
          random_.Below(8) == 0 ? Edit(realm, id, name, counting("parked_edits"))
                                : realm.Unpark(id, {name}, counting("unparks"));
        }
        return;
      case 11:
        if (!counters_.empty()) LogOut(*counters_[random_.Below(counters_.size())]);
        return;
      default:
        return LogIn(*node);
    }
  }

  static void Edit(RealmCore& realm, ObjectId parked, const std::string& elsewhere,
                   const Realm::Done& done) {
    proto::Petition petition;
    SetId(parked, *petition.mutable_object());
    petition.mutable_edit()->mutable_fallback()->set_dungeon(elsewhere);
    Registrar::Ask(realm.state, std::move(petition),
                   [done](const Reply::Result& result) { done(result.status()); });
  }

  void LogIn(SimulatedNode& node) {
    const players::Account* const account = node.lobby().accounts().Find(Choose({"ann", "bob"}));
    if (account == nullptr) return;
    ++counts_["logins"];
    const std::shared_ptr<Counter> counter = counters_.emplace_back(std::make_shared<Counter>());
    counter->node = &node;
    counter->account = account;
    node.lobby().Enter(*account, counter);
  }

  static void LogOut(Counter& counter) {
    if (SimulatedNode* const node = std::exchange(counter.node, nullptr))
      node->lobby().Leave(*counter.account, counter);
  }

  void Count() {
    for (size_t login = 0; login < counters_.size(); ++login) {
      Counter& counter = *counters_[login];
      for (int more = 0;
           more < 4 && counter.node != nullptr && !counter.node->process().is_frozen(); ++more) {
        Order order{.number = ++counter.sent};
        order.command.words = {"count", fmt::format("{} {}", login, counter.sent)};
        counter.node->lobby().Submit(*counter.account, counter, std::move(order));
      }
    }
  }

  absl::StatusOr<SavedRealm> ReadSaved() {
    RK_ASSIGN_OR_RETURN(auto cut, database_.OpenCut(std::nullopt));
    return SavedRealm::Open(std::move(cut));
  }

  // The registrar's node closes a dungeon's port before that is saved, and a traveller may still
  // get out. A letter to it can have come back meanwhile.
  void NoteWhoIsShutIn() {
    for (const auto& node : nodes_) {
      if (node == nullptr || node->realm() == nullptr) continue;
      for (const auto& [id, is] : auditor_.objects()) {
        const std::shared_ptr<Port> port = node->realm()->state.directory->PortOf(is.dungeon);
        if (port != nullptr && !port->open()) shut_in_.insert(id);
      }
    }
  }

  absl::Status Audit() {
    ++counts_["states_audited"];
    if (is_gentle_) NoteWhoIsShutIn();
    if (++states_ > kMostStates) return Damaged("the nodes never stop writing");
    RK_ASSIGN_OR_RETURN(const SavedRealm saved, ReadSaved());
    if (catalog_ == nullptr || catalog_->revision() != saved.catalog()->revision()) {
      RK_ASSIGN_OR_RETURN(catalog_,
                          SimulatedNode::Compile(kit_, *saved.catalog(), saved.realm().sources()));
    }
    RK_RETURN_IF_ERROR(auditor_.Check(saved, catalog_));
    RK_RETURN_IF_ERROR(auditor_.CheckRows(database_.Rows()));
    for (const auto& [id, is] : auditor_.objects()) {
      if (is.pilgrim && addressed_.insert(id).second) weather_.addresses.push_back(id);
    }
    if (!is_gentle_ && !weather_.calm && random_.Below(40) == 0)
      replica_ = Replica{database_.Replicate(), auditor_};
    return absl::OkStatus();
  }

  // All faults end, and then all that is under way must end too.
  absl::Status Drain() {
    weather_.calm = true;
    wires_.Mend();
    std::ranges::fill(restarts_, Now());
    absl::Status drained;
    for (int round = 0; round < 60; ++round) {
      RK_RETURN_IF_ERROR(RunUntil("the end of all requests",
                                  [&] { return AllServe() && AreAllCommandsAnswered(); }));
      for (const std::shared_ptr<Counter>& counter : counters_) LogOut(*counter);
      drained = CheckDrained();
      RK_RETURN_IF_ERROR(Verdict());
      if (drained.ok()) break;
      const Time until = Now() + Milliseconds(2 * limits::kMaxLetterRetryMs);
      while (Step(until)) RK_RETURN_IF_ERROR(Verdict());
    }
    return drained;
  }

  bool AreAllCommandsAnswered() const {
    return std::ranges::all_of(counters_, [](const auto& counter) {
      return counter->node == nullptr || counter->answered == counter->sent;
    });
  }

  // Asks the first node, which may yet turn out to be fenced.
  absl::Status AskFirst(proto::Petition petition, proto::InputResult& outcome) {
    const SimulatedNode* const node = nodes_[0].get();
    const auto result = std::make_shared<std::optional<Reply::Result>>();
    if (!AllServe()) return Unavailable("a node has gone");
    Registrar::Ask(node->realm()->state, std::move(petition),
                   [result](Reply::Result answer) { *result = std::move(answer); });
    RK_RETURN_IF_ERROR(RunUntil("an answer", [&] { return result->has_value() || !AllServe(); }));
    if (!AllServe()) return Unavailable("a node has gone");
    RK_ASSIGN_OR_RETURN(outcome, **result);
    return absl::OkStatus();
  }

  absl::Status CheckDrained() {
    proto::Petition petition;
    proto::InputResult outcome;
    petition.mutable_list_parcels();
    RK_RETURN_IF_ERROR(AskFirst(petition, outcome));
    for (const auto& parcel : outcome.parcels().parcels()) {
      if (parcel.state() == "moving")
        return Damaged("the parcel {} for {} waits for no reason", parcel.id(),
                       parcel.returning() ? parcel.sender() : parcel.addressee());
    }
    petition.mutable_save();
    RK_RETURN_IF_ERROR(AskFirst(petition, outcome));
    RK_RETURN_IF_ERROR(auditor_.CheckSettled());

    RK_ASSIGN_OR_RETURN(const SavedRealm saved, ReadSaved());
    const auto live = std::make_shared<Portraits>();
    size_t running = 0;
    for (const proto::DungeonRecord* record : saved.Dungeons()) {
      if (record->is_closing() || record->has_exit())
        return Damaged("{} never stopped", record->name());
      const auto runs_it = [&](const auto& node) {
        return node->realm()
            ->Post(record->name(), [live](Dungeon& here) { Portray(DungeonCore::Of(here), *live); })
            .ok();
      };
      const auto nodes = std::ranges::count_if(nodes_, runs_it);
      if (nodes != (record->state() == proto::DungeonRecord::RUNNING ? 1 : 0))
        return Damaged("{} runs on {} nodes", record->name(), nodes);
      running += nodes;
    }
    for (const auto& node : nodes_) {
      if (!node->lobby().NamesOfPlayers().empty())
        return Damaged("{} has players who have left", node->name());
      if (node->realm()->state.roster.All().size() != saved.Dungeons().size())
        return Damaged("{} has the wrong dungeons", node->name());
    }
    RK_RETURN_IF_ERROR(
        RunUntil("a look at each dungeon", [&] { return live->size() == running || !AllServe(); }));
    RK_RETURN_IF_ERROR(CompareWithSaved(*live, saved));
    RK_ASSIGN_OR_RETURN(const uint32_t hash, HashOfSaved(saved));
    counts_["state_hash"] += hash;
    return absl::OkStatus();
  }

  absl::Status CheckNothingWasUndone() {
    ++counts_["gentle_seeds"];
    if (has_undone_play_)
      return Damaged("a node was fenced for a fault that was shorter than a lease");
    if (auditor_.births() != weather_.born.size()) return Damaged("a migration has lost play");
    for (const ObjectId target : weather_.unreached) {
      if (auditor_.HasStayedInPlay(target) && !shut_in_.contains(target))
        return Damaged("a letter came back from {}, which is in play", target.ToString());
    }
    return absl::OkStatus();
  }

  void AddUp() {
    for (const auto& node : nodes_) counts_["transfers"] += node->realm()->node.telemetry.transfers;
    for (const auto& counter : counters_) counts_["commands"] += counter->answered;
    counts_["letters_settled"] += auditor_.letters_settled();
    counts_["parcels_delivered"] += weather_.deliveries;
    counts_["retirements"] += auditor_.retirements();
    counts_["lost_frames"] += wires_.lost_frames;
    counts_["commits_of_unknown_outcome"] += wires_.unknown_commits;
    counts_["batches_fenced"] += wires_.fenced_batches;
    counts_["compactions"] += wires_.compactions;
  }

  Random random_;
  ClusterCounts& counts_;
  const bool is_gentle_;
  Weather weather_;
  std::shared_ptr<const Catalog> catalog_;
  std::optional<Replica> replica_;
  std::set<ObjectId> addressed_;
  std::set<ObjectId> shut_in_;
  absl::Status verdict_;
  uint64_t states_ = 0;
  bool has_undone_play_ = false;

  const std::shared_ptr<VirtualClock> clock_ = std::make_shared<VirtualClock>();
  const std::shared_ptr<SimulatedExecutor> executor_;
  cluster::MemoryDatabase database_{clock_};
  Wires wires_;
  const SimulatedNode::Kit kit_;
  Auditor auditor_{kit_.setup.journal_room.batch_bytes == 1};

  // By machine. One that is null is started again at its time.
  std::vector<std::unique_ptr<SimulatedNode>> nodes_;
  std::vector<Time> restarts_;
  std::vector<std::shared_ptr<Counter>> counters_;
};

}  // namespace

absl::Status SimulateCluster(uint64_t seed, ClusterCounts& counts) {
  return Within(fmt::format("seed {}", seed), ClusterSimulation(seed, counts).Run());
}

}  // namespace realmkeep::trial

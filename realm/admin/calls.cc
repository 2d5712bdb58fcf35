#include "realm/admin/calls.h"

#include <future>
#include <thread>

#include "dungeon/objects/character.h"
#include "proto/fields.h"
#include "realm/admin/dungeon_verbs.h"
#include "realm/control/cluster.h"
#include "realm/control/registrar.h"
#include "realm/players/lobby.h"
#include "realm/report/still_dungeon.h"
#include "task/post/search.h"

namespace realmkeep {
namespace {

constexpr std::chrono::seconds kPatience{limits::kAdminPatienceSeconds};

// A paused node would hold a request until the database is back, long after its caller had gone.
absl::Status AwaitPlay(const RealmCore& realm) {
  const auto end = std::chrono::steady_clock::now() + std::chrono::seconds(1);
  while (realm.node.is_paused()) {
    if (std::chrono::steady_clock::now() >= end)
      return Unavailable("{}", realm.cluster->WhyPaused());
    std::this_thread::sleep_for(Milliseconds(50));
  }
  return absl::OkStatus();
}

// What changes nothing can be asked of whoever takes over from a node that died under it.
Reply::Result AskUntilKnown(absl::FunctionRef<Reply::Result()> look) {
  const auto end = std::chrono::steady_clock::now() + kPatience;
  while (true) {
    Reply::Result result = look();
    if (!absl::IsUnknown(result.status()) || std::chrono::steady_clock::now() >= end) return result;
  }
}

// Gives up at once on storage that fails, since only a person can mend that.
absl::Status AwaitSaved(const RealmCore& realm, const auto& saved) {
  constexpr Milliseconds kPause{50};
  const auto end = std::chrono::steady_clock::now() + kPatience;
  while (saved.wait_for(kPause) != std::future_status::ready) {
    RK_RETURN_IF_ERROR(realm.node.journal.Failure());
    if (std::chrono::steady_clock::now() < end) continue;
    const std::vector<std::string> problems = realm.Problems();
    return Unavailable("{} s have passed{}", kPatience.count(),
                       problems.empty() ? "" : ", and " + problems.front());
  }
  return absl::OkStatus();
}

std::future<absl::Status> Submit(absl::FunctionRef<void(Realm::Done)> request) {
  const auto promise = std::make_shared<std::promise<absl::Status>>();
  std::future<absl::Status> result = promise->get_future();
  request([promise](absl::Status status) { promise->set_value(std::move(status)); });
  return result;
}

Reply::Result PostAndAwait(RealmCore& realm, const Roster::Entry& dungeon, Access access,
                           const SharedInput& input) {
  RK_RETURN_IF_ERROR(AwaitPlay(realm));
  struct Shared {
    // Taken by the dungeon as it begins, or by the caller as it gives up.
    std::atomic<bool> claimed = false;
    std::promise<Reply::Result> applied;
    std::promise<absl::Status> durable;
    // Only the calls of one Reply touch it, and never two at once.
    bool is_applied = false;
  };
  const auto shared = std::make_shared<Shared>();
  std::future<Reply::Result> applied = shared->applied.get_future();
  std::future<absl::Status> durable = shared->durable.get_future();
  Reply reply{.is_wanted = [shared] { return !shared->claimed.exchange(true); },
              .on_applied =
                  [shared](Reply::Result result) {
                    shared->is_applied = true;
                    shared->applied.set_value(std::move(result));
                  },
              .on_lost =
                  [shared](const absl::Status& why) {
                    shared->is_applied ? shared->durable.set_value(why)
                                       : shared->applied.set_value(why);
                  }};
  if (access != Access::kLook)
    reply.on_durable = [shared] { shared->durable.set_value(absl::OkStatus()); };

  const absl::Status posted = realm.state.Post(dungeon.id, input, std::move(reply));
  if (absl::IsFailedPrecondition(posted)) return Missed();
  RK_RETURN_IF_ERROR(Within(dungeon.name, posted));
  if (applied.wait_for(kPatience) != std::future_status::ready && !shared->claimed.exchange(true)) {
    return Unavailable("{} has not answered in {} s; nothing was changed", dungeon.name,
                       kPatience.count());
  }
  // Another node has it, and may be paused.
  if (realm.cluster != nullptr && applied.wait_for(Duration()) != std::future_status::ready)
    return Unavailable("{} has not answered in {} s, but may yet; `status` may say why",
                       dungeon.name, kPatience.count());
  Reply::Result result = applied.get();
  if (!result.ok() || access == Access::kLook) return result;
  RK_RETURN_IF_ERROR(
      Within("the change was made, but is not saved yet", AwaitSaved(realm, durable)));
  RK_RETURN_IF_ERROR(durable.get());
  return result;
}

Reply::Result InRunning(RealmCore& realm, const Roster::Entry& dungeon, Access access,
                        const SharedInput& input) {
  const auto ask = [&] { return PostAndAwait(realm, dungeon, access, input); };
  return access == Access::kChange ? ask() : AskUntilKnown(ask);
}

// A miss if the verb is about an object that is not there, and `refusal` if that is one.
Reply::Result InStill(StillDungeon& still, const proto::Input& input,
                      const absl::Status& refusal = {}) {
  Reply::Result result = Missed();
  still.Visit([&](DungeonCore& core) {
    if (input.has_about() && !core.Find(IdOf(input.about()))) return;
    if (!refusal.ok()) return void(result = refusal);
    ApplyAdminVerb(core, input, result);
  });
  return result;
}

Reply::Result InStopped(RealmCore& realm, const Roster::Entry& dungeon, Access access,
                        const proto::Input& input) {
  const absl::Status refusal = access == Access::kChange
                                   ? Refused("{} is stopped; start it first", dungeon.name)
                                   : absl::OkStatus();
  if (!input.has_about()) RK_RETURN_IF_ERROR(refusal);
  RK_ASSIGN_OR_RETURN(const SavedRealm saved, SavedRealm::Open(*realm.node.store));
  RK_ASSIGN_OR_RETURN(const SavedDungeon commit, saved.Read(dungeon.id));
  StillDungeon still(realm.state.catalog(), dungeon.name);
  RK_RETURN_IF_ERROR(still.Load(*saved.Find(dungeon.id), *commit));
  return InStill(still, input, refusal);
}

Reply::Result InParked(RealmCore& realm, const proto::Input& input) {
  proto::Petition petition;
  *petition.mutable_object() = input.about();
  petition.mutable_read_parked();
  RK_ASSIGN_OR_RETURN(const proto::InputResult read,
                      AskRegistrar(realm, petition, /*is_change=*/false));
  StillDungeon nowhere(realm.state.catalog(), "");
  RK_RETURN_IF_ERROR(nowhere.Add(read.parked(), {}));
  return InStill(nowhere, input);
}

// Empty in a realm that takes no players.
Destination StartOfPlayers(RealmCore& realm) {
  const auto start = std::make_shared<Destination>();
  const absl::Status asked = Await([&](const Done& done) {
    const absl::Status posted =
        realm.node.lobby.Post(MakeTask<players::Lobby>([start, done](players::Lobby& lobby) {
          *start = lobby.start();
          done(absl::OkStatus());
        }));
    if (!posted.ok()) done(posted);
  });
  return asked.ok() ? *start : Destination();
}

Reply::Result ChangeParked(RealmCore& realm, const SharedInput& input) {
  const ObjectId id = IdOf(input->about());
  const proto::AdminVerb& verb = input->admin_verb();
  if (verb.has_interact()) return Refused("{} is parked", id.ToString());
  proto::Petition petition;
  *petition.mutable_object() = input->about();
  *petition.mutable_edit()->mutable_verb() = verb;
  *petition.mutable_edit()->mutable_fallback() = ExitTo(StartOfPlayers(realm));
  return AskRegistrar(realm, petition, /*is_change=*/true);
}

Reply::Result LookOnce(RealmCore& realm, Access access, const SharedInput& input) {
  const ObjectId id = IdOf(input->about());
  RK_ASSIGN_OR_RETURN(const DungeonId where, Locate(realm, id));
  if (realm.state.directory->EntryOf(id) == kParked) {
    return access == Access::kChange ? ChangeParked(realm, input) : InParked(realm, *input);
  }
  const std::optional<Roster::Entry> dungeon = realm.state.roster.Find(where);
  if (dungeon && dungeon->port != nullptr) return InRunning(realm, *dungeon, access, input);
  Reply::Result result = dungeon ? InStopped(realm, *dungeon, access, *input) : Missed();
  // Where nothing runs, nothing is on its way either.
  if (!IsMiss(result.status())) return result;
  CatchUp(realm);
  RK_ASSIGN_OR_RETURN(const DungeonId again, Locate(realm, id));
  const bool is_gone = again == where && realm.state.directory->PortOf(where) == nullptr;
  return is_gone ? StatusOf(Whereabouts::kGone, id) : result;
}

Reply::Result PetitionAndAwait(RealmCore& realm, const proto::Petition& petition, bool is_change) {
  RK_RETURN_IF_ERROR(AwaitPlay(realm));
  const auto outcome = std::make_shared<proto::InputResult>();
  const auto ask = [&](const Done& done) {
    Registrar::Ask(realm.state, petition, [outcome, done](Reply::Result result) {
      if (result.ok()) outcome->Swap(&*result);
      done(result.status());
    });
  };
  RK_RETURN_IF_ERROR(is_change ? AwaitChange(realm, ask) : Await(ask));
  return std::move(*outcome);
}

void WaitBriefly(absl::FunctionRef<void(std::function<void()>)> request) {
  Submit([&](const Done& done) {
    request([done] { done(absl::OkStatus()); });
  }).wait_for(std::chrono::seconds(2));
}

}  // namespace

void CatchUp(RealmCore& realm) {
  if (realm.cluster == nullptr || realm.node.is_paused()) return;
  WaitBriefly([&](std::function<void()> done) { realm.cluster->CatchUp(std::move(done)); });
}

void Canvass(RealmCore& realm) {
  if (realm.cluster == nullptr) return;
  WaitBriefly([&](std::function<void()> done) { realm.cluster->Canvass(std::move(done)); });
}

absl::StatusOr<DungeonId> Locate(RealmCore& realm, ObjectId id) {
  if (realm.cluster != nullptr) RK_RETURN_IF_ERROR(realm.cluster->Reread({&id, 1}));
  return realm.state.directory->WhereToLook(id);
}

Reply::Result AskRegistrar(RealmCore& realm, const proto::Petition& petition, bool is_change) {
  const auto ask = [&] { return PetitionAndAwait(realm, petition, is_change); };
  return is_change ? ask() : AskUntilKnown(ask);
}

absl::Status Await(absl::FunctionRef<void(Realm::Done)> request) {
  std::future<absl::Status> result = Submit(request);
  if (result.wait_for(kPatience) == std::future_status::ready) return result.get();
  return Unavailable("this is not done after {} s, but it goes on; `status` may say why",
                     kPatience.count());
}

absl::Status AwaitChange(RealmCore& realm, absl::FunctionRef<void(Realm::Done)> request) {
  RK_RETURN_IF_ERROR(AwaitPlay(realm));
  RK_RETURN_IF_ERROR(realm.node.journal.Failure());
  std::future<absl::Status> result = Submit(request);
  RK_RETURN_IF_ERROR(Within("this is under way, but not saved yet", AwaitSaved(realm, result)));
  return result.get();
}

Reply::Result AskDungeon(RealmCore& realm, std::string_view name, Access access,
                         proto::AdminVerb verb) {
  RK_ASSIGN_OR_RETURN(const Roster::Entry dungeon, realm.state.roster.Find(name));
  if (access == Access::kChange) RK_RETURN_IF_ERROR(realm.node.journal.Health());
  proto::Input input;
  *input.mutable_admin_verb() = std::move(verb);
  if (dungeon.port == nullptr) return InStopped(realm, dungeon, access, input);
  Reply::Result result = InRunning(realm, dungeon, access, Share(std::move(input)));
  return IsMiss(result.status()) ? Within(dungeon.name, result.status()) : result;
}

Reply::Result AskAbout(RealmCore& realm, ObjectId id, Access access, proto::AdminVerb verb) {
  if (access == Access::kChange) RK_RETURN_IF_ERROR(realm.node.journal.Health());
  proto::Input input;
  SetId(id, *input.mutable_about());
  *input.mutable_admin_verb() = std::move(verb);
  const SharedInput shared = Share(std::move(input));
  Search search = Search::Lasting(kPatience);
  while (true) {
    Reply::Result result = LookOnce(realm, access, shared);
    if (!IsMiss(result.status())) return result;
    const std::optional<Duration> pause = search.OnMiss();
    if (!pause)
      return Unavailable("{} is still in transit after {} s", id.ToString(), kPatience.count());
    std::this_thread::sleep_for(*pause);
  }
}

}  // namespace realmkeep

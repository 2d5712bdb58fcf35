#include "realm/admin/calls.h"

#include <future>
#include <thread>

#include "dungeon/objects/character.h"
#include "proto/fields.h"
#include "realm/admin/dungeon_verbs.h"
#include "realm/control/registrar.h"
#include "realm/players/lobby.h"
#include "realm/report/still_dungeon.h"
#include "task/post/search.h"

namespace realmkeep {
namespace {

constexpr std::chrono::seconds kPatience{limits::kAdminPatienceSeconds};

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

Reply::Result InRunning(RealmCore& realm, const Roster::Entry& dungeon, Access access,
                        const SharedInput& input) {
  struct Shared {
    // Taken by the dungeon as it begins, or by the caller as it gives up.
    std::atomic<bool> claimed = false;
    std::promise<Reply::Result> applied;
    std::promise<void> durable;
  };
  const auto shared = std::make_shared<Shared>();
  std::future<Reply::Result> applied = shared->applied.get_future();
  const std::future<void> durable = shared->durable.get_future();
  Reply reply{.is_wanted = [shared] { return !shared->claimed.exchange(true); },
              .on_applied =
                  [shared](Reply::Result result) { shared->applied.set_value(std::move(result)); }};
  if (access != Access::kLook) reply.on_durable = [shared] { shared->durable.set_value(); };

  const absl::Status posted = realm.state.Post(dungeon.id, input, std::move(reply));
  if (absl::IsFailedPrecondition(posted)) return Missed();
  RK_RETURN_IF_ERROR(Within(dungeon.name, posted));
  if (applied.wait_for(kPatience) != std::future_status::ready && !shared->claimed.exchange(true)) {
    return Unavailable("{} has not answered in {} s; nothing was changed", dungeon.name,
                       kPatience.count());
  }
  Reply::Result result = applied.get();
  if (!result.ok() || access == Access::kLook) return result;
  RK_RETURN_IF_ERROR(
      Within("the change was made, but is not saved yet", AwaitSaved(realm, durable)));
  return result;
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
  const auto blueprint = std::make_shared<proto::Blueprint>();
  const auto read = [blueprint, id = IdOf(input.about())](Registrar& registrar, const Done& done) {
    const ObjectId root = registrar.parked().RootOf(id);
    if (!root) return Missed();
    RK_ASSIGN_OR_RETURN(ParkedObjects::Parked parked, registrar.parked().Read(root));
    *blueprint = std::move(parked.blueprint);
    done(absl::OkStatus());
    return absl::OkStatus();
  };
  RK_RETURN_IF_ERROR(
      Await([&](Done done) { Registrar::Request(realm.state, std::move(done), read); }));
  StillDungeon nowhere(realm.state.catalog(), "");
  RK_RETURN_IF_ERROR(nowhere.Add(*blueprint, {}));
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
  const auto outcome = std::make_shared<proto::InputResult>();
  const auto change = [=, start = StartOfPlayers(realm)](Registrar& registrar,
                                                         const Done& done) -> absl::Status {
    if (input->admin_verb().has_move() &&
        (IsCharacter(id) || registrar.parked().RootOf(id) == id)) {
      return registrar.entrance().Relocate(id, DestinationOf(input->admin_verb().move().to()),
                                           done);
    }
    return registrar.entrance().Edit(*input, start, [outcome, done](const Reply::Result& result) {
      if (result.ok()) *outcome = *result;
      done(result.status());
    });
  };
  RK_RETURN_IF_ERROR(AwaitChange(
      realm, [&](Done done) { Registrar::Request(realm.state, std::move(done), change); }));
  return std::move(*outcome);
}

Reply::Result LookOnce(RealmCore& realm, Access access, const SharedInput& input) {
  const ObjectId id = IdOf(input->about());
  const Directory& directory = *realm.state.directory;
  const DungeonId where = directory.WhereToLook(id);
  if (directory.EntryOf(id) == kParked) {
    return access == Access::kChange ? ChangeParked(realm, input) : InParked(realm, *input);
  }
  const std::optional<Roster::Entry> dungeon = realm.state.roster.Find(where);
  if (dungeon && dungeon->port != nullptr) return InRunning(realm, *dungeon, access, input);
  Reply::Result result = dungeon ? InStopped(realm, *dungeon, access, *input) : Missed();
  // Where nothing runs, nothing is on its way either.
  const bool is_gone = IsMiss(result.status()) && directory.WhereToLook(id) == where;
  return is_gone ? StatusOf(Whereabouts::kGone, id) : result;
}

}  // namespace

absl::Status Await(absl::FunctionRef<void(Realm::Done)> request) {
  std::future<absl::Status> result = Submit(request);
  if (result.wait_for(kPatience) == std::future_status::ready) return result.get();
  return Unavailable("this is not done after {} s, but it goes on; `status` may say why",
                     kPatience.count());
}

absl::Status AwaitChange(RealmCore& realm, absl::FunctionRef<void(Realm::Done)> request) {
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

#include "realm/admin/errands.h"

#include <future>
#include <thread>

#include "realm/report/dump.h"
#include "realm/report/still_dungeon.h"
#include "realm/runner.h"

namespace realmkeep {
namespace {

constexpr std::chrono::seconds kPatience{limits::kAdminPatienceSeconds};

// The thing to do is to look again.
absl::Status Missed() { return absl::AbortedError("it is starting or stopping; try again"); }

absl::Status NoSuchObject(ObjectId id) { return NotFound("there is no object {}", id.ToString()); }

// Gives up at once on storage that fails, since only a person can mend that.
absl::Status AwaitSaved(const RealmCore& realm, const auto& saved) {
  constexpr Milliseconds kPause{50};
  const auto end = std::chrono::steady_clock::now() + kPatience;
  while (saved.wait_for(kPause) != std::future_status::ready) {
    RK_RETURN_IF_ERROR(realm.journal.Failure());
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

using Work = absl::FunctionRef<absl::Status(DungeonCore&, const DungeonRunner*)>;

absl::Status InRunning(RealmCore& realm, const Roster::Entry& dungeon, Errand errand, Work work) {
  struct Shared {
    // Taken by the Task as it begins, or by the caller as it gives up.
    std::atomic<bool> claimed = false;
    std::promise<absl::Status> ran;
    std::promise<void> durable;
  };
  const auto shared = std::make_shared<Shared>();
  std::future<absl::Status> ran = shared->ran.get_future();
  const std::future<void> durable = shared->durable.get_future();

  const absl::Status posted = realm.Post(
      dungeon.id, MakeTask<DungeonRunner>([shared, errand, work](DungeonRunner& runner) {
        if (shared->claimed.exchange(true)) return;
        absl::Status status = absl::InternalError("it failed; the daemon's log says why");
        runner.Activate([&] { status = work(runner.dungeon(), &runner); });
        if (status.ok() && errand != Errand::kLook) {
          runner.WhenDurable([shared] { shared->durable.set_value(); });
        }
        shared->ran.set_value(std::move(status));
      }));
  if (absl::IsFailedPrecondition(posted)) return Missed();
  RK_RETURN_IF_ERROR(Within(dungeon.name, posted));

  if (ran.wait_for(kPatience) != std::future_status::ready && !shared->claimed.exchange(true)) {
    return Unavailable("{} has not answered in {} s; nothing was changed", dungeon.name,
                       kPatience.count());
  }
  RK_RETURN_IF_ERROR(ran.get());
  if (errand == Errand::kLook) return absl::OkStatus();
  return Within("the change was made, but is not saved yet", AwaitSaved(realm, durable));
}

absl::Status InStopped(RealmCore& realm, const Roster::Entry& dungeon, Work work) {
  RK_ASSIGN_OR_RETURN(const SavedRealm saved, SavedRealm::Open(*realm.setup.store));
  RK_ASSIGN_OR_RETURN(const SavedDungeon commit, saved.Read(dungeon.id));
  StillDungeon still(realm.catalog(), dungeon.name);
  RK_RETURN_IF_ERROR(still.Load(*saved.Find(dungeon.id), *commit));
  absl::Status status;
  still.Visit([&](DungeonCore& core) { status = work(core, nullptr); });
  return status;
}

absl::Status IsStopped(const Roster::Entry& dungeon) {
  return Refused("{} is stopped; start it first", dungeon.name);
}

absl::Status WithParked(RealmCore& realm, ObjectId id,
                        absl::FunctionRef<absl::Status(DungeonCore&, Slot)> work) {
  RK_ASSIGN_OR_RETURN(const SavedRealm saved, SavedRealm::Open(*realm.setup.store));
  absl::Status status = Missed();
  RK_RETURN_IF_ERROR(VisitParked(saved, realm.catalog(), [&](DungeonCore& core) {
    if (const Slot slot = core.table.Find(id); slot != kNoSlot) status = work(core, slot);
  }));
  return status;
}

absl::Status TryObject(RealmCore& realm, ObjectId id, Errand errand,
                       absl::FunctionRef<absl::Status(DungeonCore&, Slot)> work) {
  const DungeonId where = realm.directory->WhereToLook(id);
  if (realm.directory->EntryOf(id) == kParked) {
    if (errand == Errand::kChange) return Refused("{} is parked", id.ToString());
    return WithParked(realm, id, work);
  }
  // Where nothing runs, nothing is on its way either.
  const auto absent = [&] {
    return realm.directory->WhereToLook(id) == where ? NoSuchObject(id) : Missed();
  };
  const std::optional<Roster::Entry> dungeon = realm.roster.Find(where);
  if (!dungeon) return absent();

  const auto look = [&](DungeonCore& core, const DungeonRunner* runner) {
    const Slot slot = core.table.Find(id);
    if (runner != nullptr) {
      return slot != kNoSlot ? work(core, slot) : runner->IsGone(id) ? NoSuchObject(id) : Missed();
    }
    if (slot == kNoSlot) return absent();
    return errand == Errand::kChange ? IsStopped(*dungeon) : work(core, slot);
  };
  return dungeon->port != nullptr ? InRunning(realm, *dungeon, errand, look)
                                  : InStopped(realm, *dungeon, look);
}

}  // namespace

absl::Status Await(absl::FunctionRef<void(Realm::Done)> request) {
  std::future<absl::Status> result = Submit(request);
  if (result.wait_for(kPatience) == std::future_status::ready) return result.get();
  return Unavailable("this is not done after {} s, but it goes on; `status` may say why",
                     kPatience.count());
}

absl::Status AwaitChange(RealmCore& realm, absl::FunctionRef<void(Realm::Done)> request) {
  RK_RETURN_IF_ERROR(realm.journal.Failure());
  std::future<absl::Status> result = Submit(request);
  RK_RETURN_IF_ERROR(Within("this is under way, but not saved yet", AwaitSaved(realm, result)));
  return result.get();
}

absl::Status InDungeon(RealmCore& realm, const Roster::Entry& dungeon, Errand errand,
                       absl::FunctionRef<absl::Status(DungeonCore&)> work) {
  if (errand == Errand::kChange) RK_RETURN_IF_ERROR(realm.journal.Health());
  const auto look = [&](DungeonCore& core, const DungeonRunner* /*runner*/) { return work(core); };
  if (dungeon.port != nullptr) {
    const absl::Status status = InRunning(realm, dungeon, errand, look);
    return absl::IsAborted(status) ? Within(dungeon.name, status) : status;
  }
  return errand == Errand::kChange ? IsStopped(dungeon) : InStopped(realm, dungeon, look);
}

absl::Status WithObject(RealmCore& realm, ObjectId id, Errand errand,
                        absl::FunctionRef<absl::Status(DungeonCore&, Slot)> work) {
  constexpr int kEagerTries = 16;
  if (errand == Errand::kChange) RK_RETURN_IF_ERROR(realm.journal.Health());
  const auto end = std::chrono::steady_clock::now() + kPatience;
  for (int tries = 0; std::chrono::steady_clock::now() < end; ++tries) {
    if (absl::Status status = TryObject(realm, id, errand, work); !absl::IsAborted(status)) {
      return status;
    }
    if (tries >= kEagerTries) std::this_thread::sleep_for(Milliseconds(1));
  }
  return Unavailable("{} is still in transit after {} s", id.ToString(), kPatience.count());
}

}  // namespace realmkeep

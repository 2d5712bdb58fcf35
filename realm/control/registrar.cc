#include "realm/control/registrar.h"

#include <utility>

#include "dungeon/border/chronicle.h"
#include "proto/serialized.h"
#include "realm/control/cluster.h"
#include "realm/store/commit_bytes.h"

namespace realmkeep {

namespace {

absl::Status TooManyRequests() {
  return Unavailable("the realm has {} requests waiting, which is its limit",
                     limits::kMaxMailboxTasks);
}

// Whether the registrar has moved, and left behind a node whose askers must hear of it.
std::function<bool()> WatchForMove(const RegistrarParts& parts) {
  return [has_left = parts.has_left, is_halting = parts.realm.is_halting] {
    return *has_left && !*is_halting;
  };
}

}  // namespace

Registrar::Registrar(RegistrarParts parts, const proto::RealmCommit& saved)
    : parts_(std::move(parts)),
      post_(parts_.realm.registrar, *parts_.realm.directory, parts_.post_room),
      has_post_stream_(saved.has_post_stream()),
      life_cycle_(parts_, agenda_, post_, saved.last_dungeon_id()),
      links_(parts_.make_links(
          {parts_, agenda_, life_cycle_, parked_, depot_, entrance_, [this] { Commit(); }})) {
  depot_.is_abroad = [this](ObjectId object) { return links_->IsAbroad(object); };
  parts_.realm.directory->AddPort(parts_.realm.registrar);
}

void Registrar::Request(const RealmState& realm, Done done, Work request) {
  struct RequestTask final : Task {
    void Run(Actor& actor) override {
      auto& self = static_cast<Registrar&>(actor);
      const Done owed = Answering(
          self.Owing([done = done](const Reply::Result& result) { done(result.status()); }));
      absl::Status status = self.life_cycle_.CheckOpen();
      if (status.ok()) status = request(self, owed);
      if (!status.ok()) owed(status);
    }
    void Forward(Actor& /*relay*/) override {
      done(absl::AbortedError("the registrar has just moved to another node; try again"));
    }

    Done done;
    Work request;
  };
  if (!done) done = [](const absl::Status&) {};
  auto task = std::make_unique<RequestTask>();
  task->done = done;
  task->request = std::move(request);
  if (realm.registrar->Post(std::move(task)) != Mailbox::Posted::kAccepted) done(TooManyRequests());
}

void Registrar::Summon(const RealmState& realm, Done done, Work request, int attempts) {
  if (realm.cluster == nullptr) return Request(realm, std::move(done), std::move(request));
  const Done retry = [&realm, done = std::move(done), request,
                      attempts](const absl::Status& status) {
    if (IsMiss(status) && attempts > 1) return Summon(realm, done, request, attempts - 1);
    if (done) done(status);
  };
  realm.cluster->Migrate(
      kRegistrar, realm.cluster->self().name(),
      [&realm, retry, request = std::move(request)](const absl::Status& moved) {
        if (moved.ok()) return Request(realm, retry, request);
        if (!absl::IsFailedPrecondition(moved)) return retry(moved);
        retry(Refused("{}; this reads the files of the node that is asked, so ask another",
                      MessageOf(moved)));
      });
}

void Registrar::Ask(const RealmState& realm, proto::Petition petition,
                    const std::function<void(Reply::Result)>& on_result) {
  proto::Input input;
  *input.mutable_petition() = std::move(petition);
  if (realm.registrar->Post(MakeTask(Share(std::move(input)), {.on_applied = on_result})) !=
      Mailbox::Posted::kAccepted)
    on_result(TooManyRequests());
}

void Registrar::Shutdown(const RealmState& realm, Done done) {
  realm.registrar->PostReserved(MakeTask<Registrar>([done = std::move(done)](Registrar& self) {
    self.life_cycle_.Shutdown(self.agenda_.Here([&self, done](const absl::Status& status) {
      self.entrance_.OnShutdown();
      done(status);
    }));
  }));
}

absl::Status Registrar::Load(const SavedRealm& saved,
                             absl::FunctionRef<void(const proto::Blueprint&)> on_parked) {
  RK_RETURN_IF_ERROR(saved.VisitParked([&](const proto::Blueprint& blueprint) {
    parked_.Index(blueprint);
    depot_.OnParked(blueprint);
    links_->OnParked(blueprint);
    on_parked(blueprint);
    return absl::OkStatus();
  }));
  RK_RETURN_IF_ERROR(links_->Load(saved));
  RK_ASSIGN_OR_RETURN(const SavedDungeon commit, saved.Read(kRegistrar));
  RK_RETURN_IF_ERROR(Within("the registrar's post", post_.Restore(commit->post())));
  return Within("the registrar's post", depot_.letters().Restore(commit->post()));
}

absl::Status Registrar::LoadShared(const SavedRealm& saved) {
  RK_RETURN_IF_ERROR(Load(saved, [](const proto::Blueprint& /*parked*/) {}));
  return accounts_.Load(saved);
}

absl::Status Registrar::TakeOffice() {
  RK_RETURN_IF_ERROR(Within("the registrar's post", post_.Resume()));
  parts_.realm.parked_objects = parked_.count();
  life_cycle_.EnrolRoster();
  private_dungeons_.Resume();
  placement_.emplace(parts_, agenda_, life_cycle_);
  agenda_.After({}, [this] { life_cycle_.CreateServices(); });
  return absl::OkStatus();
}

void Registrar::AdoptRecordsOf(const proto::RealmCommit& saved) {
  if (saved.records().empty()) return;
  proto::RealmCommit erasures;
  for (const proto::Record& record : saved.records()) {
    parked_.Write(record);
    proto::Record& erasure = *erasures.add_records();
    erasure.set_kind(record.kind());
    erasure.set_key(record.key());
  }
  parts_.journal.Append({.realm_commit = Serialized(erasures), .records = parked_.TakeWrites()});
}

absl::Status Registrar::ReleaseParcel(ObjectId parcel, const Destination& to, const Done& done) {
  if (!depot_.parcels().contains(parcel))
    return NotFound("{} is no parcel that waits", parcel.ToString());
  if (!to.dungeon.empty()) return entrance_.Unpark(parcel, to, done);
  RK_RETURN_IF_ERROR(depot_.Redirect(parcel, to.inside));
  Commit();
  parts_.journal.WhenDurable([done] { done(absl::OkStatus()); });
  return absl::OkStatus();
}

Time Registrar::RunTurn() {
  agenda_.RunOneIfDue();
  LetterDesk& letters = depot_.letters();
  if (const Time now = parts_.clock.Now(); letters.next_due() <= now) letters.Work(now);
  Commit();
  const std::unique_ptr<Task> task = parts_.realm.registrar->Take();
  const Time resend_due = placement_ ? post_.FollowReceivers(parts_.clock.Now()) : kNever;
  if (task == nullptr) return std::min({agenda_.next_due(), letters.next_due(), resend_due});
  task->Run(*this);
  if (*parts_.has_left) return kFinished;
  Commit();
  return parts_.clock.Now();
}

void Registrar::Apply(const SharedInput& input, Reply reply) {
  switch (input->kind_case()) {
    case proto::Input::kConsignment:
      return post_.Take(input->consignment(),
                        [this](DungeonId, std::string_view payload) { Receive(payload); });
    case proto::Input::kPostAnswer:
      return post_.Take(input->post_answer());
    case proto::Input::kBroadcast:
      return void(life_cycle_.PostToAll(Holding(input, std::move(reply))));
    case proto::Input::kPrivateDungeonRequest:
      return private_dungeons_.Hear(Holding(input, std::move(reply)));
    case proto::Input::kPetition: {
      const Entrance::OnResult on_result = Owing(std::move(reply.on_applied));
      if (const absl::Status heard = Hear(input->petition(), on_result); !heard.ok())
        on_result(heard);
      if (placement_ && input->petition().has_start()) placement_->Review();
      return;
    }
    case proto::Input::kHandOver:
      if (const Reply::Result result = HandOver(input->hand_over()); reply.on_applied)
        reply.on_applied(result);
      return;
    default:
      FailCheck("the registrar takes no such Input", __FILE__, __LINE__);
  }
}

Entrance::OnResult Registrar::Owing(Entrance::OnResult on_result) const {
  if (parts_.realm.cluster == nullptr) return on_result;
  struct Debt {
    ~Debt() {
      if (!is_paid && has_moved()) on_result(OutcomeUnknown());
    }

    Entrance::OnResult on_result;
    std::function<bool()> has_moved;
    std::atomic<bool> is_paid = false;
  };
  const auto debt = std::make_shared<Debt>();
  debt->on_result = std::move(on_result);
  debt->has_moved = WatchForMove(parts_);
  return [debt](const Reply::Result& result) {
    debt->is_paid = true;
    debt->on_result(result);
  };
}

// So what comes from another node counts against that node's quota for as long as it would here.
SharedInput Registrar::Holding(const SharedInput& input, Reply reply) const {
  if (!reply.on_applied && !reply.on_lost) return input;
  return {input.get(), [input, reply = std::move(reply),
                        has_moved = WatchForMove(parts_)](const proto::Input* /*held*/) {
            if (has_moved() && input->has_private_dungeon_request())
              return Abandon(reply, OutcomeUnknown());
            if (reply.on_applied) reply.on_applied(proto::InputResult());
          }};
}

Reply::Result Registrar::HandOver(const proto::Input::HandOver& request) {
  if (request.has_epoch() && request.epoch() != parts_.epoch) return Missed();
  if (request.node() == parts_.realm.cluster->self().boot()) return proto::InputResult();
  if (reloader_.is_busy() || rebuilder_.is_busy()) return Missed();
  parts_.realm.registrar->set_here(false);
  Commit(Owner{request.node(), parts_.epoch + 1});
  post_.Leave();
  *parts_.has_left = true;
  return proto::InputResult();
}

void Registrar::Receive(std::string_view payload) {
  proto::Delivery delivery;
  RK_CHECK(delivery.ParseFromArray(payload.data(), static_cast<int>(payload.size())));
  if (delivery.has_receipt()) return entrance_.OnReceipt(delivery.receipt());
  if (delivery.has_waiting_letters()) return depot_.letters().Hold(delivery.waiting_letters());
  if (delivery.has_answer())
    return depot_.letters().OnAnswer(delivery.answer(), parts_.clock.Now());
  RK_CHECK(delivery.has_parking());
  proto::Parking& parking = *delivery.mutable_parking();
  parts_.directory->OnArrival(parking.blueprint(), kParked);
  if (parking.blueprint().has_label() && parts_.telemetry.keeps_traces) {
    parts_.telemetry.traces.Push({parts_.telemetry.UnixMs(parts_.clock.Now()), "",
                                  DescribeWaiting(*parts_.realm.catalog(), parking.blueprint())});
  }
  depot_.OnParked(parking.blueprint());
  links_->OnParked(parking.blueprint());
  parked_.Keep({std::move(*parking.mutable_blueprint()),
                {parking.dungeon(), {parking.x(), parking.y(), parking.z()}}});
}

// A record changes in the same entry as the envelope that brought or takes its object.
void Registrar::Commit(std::optional<Owner> next) {
  LetterDesk& letters = depot_.letters();
  if (!next && !post_.needs_commit() && !letters.dirty() && !parked_.has_writes()) return;
  parts_.realm.is_depot_full = depot_.is_full();
  parts_.realm.parked_objects = parked_.count();
  proto::Commit commit;
  letters.Cut(*commit.mutable_post());
  post_.Cut(*commit.mutable_post());
  Journal::Entry entry{.dungeon = kRegistrar,
                       .commit = SerializeCommit(commit),
                       .records = parked_.TakeWrites(),
                       .rows = parts_.directory->TakeRows()};
  if (next) {
    entry.owners = {{kRegistrar, *next}};
    entry.on_durable = {[] {}};
  }
  if (!std::exchange(has_post_stream_, true)) {
    proto::RealmCommit beginning;
    beginning.set_has_post_stream(true);
    entry.realm_commit = Serialized(beginning);
    entry.first = true;
  }
  parts_.journal.Append(std::move(entry));
  post_.OnPlaced();
}

}  // namespace realmkeep

#include "realm/control/registrar.h"

#include <utility>

#include "dungeon/border/chronicle.h"
#include "proto/serialized.h"
#include "realm/store/commit_bytes.h"

namespace realmkeep {

Registrar::Registrar(RegistrarParts parts, const proto::RealmCommit& saved)
    : parts_(std::move(parts)),
      post_(parts_.realm.registrar, *parts_.realm.directory, parts_.post_room),
      has_post_stream_(saved.has_post_stream()),
      life_cycle_(parts_, agenda_, post_, saved.last_dungeon_id()) {
  parts_.realm.directory->AddPort(parts_.realm.registrar);
}

void Registrar::Request(const RealmState& realm, Done done,
                        std::function<absl::Status(Registrar&, const Done&)> request) {
  if (!done) done = [](const absl::Status&) {};
  const auto posted = realm.registrar->Post(
      MakeTask<Registrar>([done, request = std::move(request)](Registrar& self) {
        absl::Status status = self.life_cycle_.CheckOpen();
        if (status.ok()) status = request(self, done);
        if (!status.ok()) done(status);
      }));
  if (posted != Mailbox::Posted::kAccepted) {
    done(Unavailable("the realm has {} requests waiting, which is its limit",
                     limits::kMaxMailboxTasks));
  }
}

void Registrar::Shutdown(const RealmState& realm, Done done) {
  realm.registrar->PostReserved(MakeTask<Registrar>([done = std::move(done)](Registrar& self) {
    self.life_cycle_.Shutdown(self.agenda_.Here([&self, done](const absl::Status& status) {
      self.entrance_.OnShutdown();
      done(status);
    }));
  }));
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
  if (task == nullptr) return std::min(agenda_.next_due(), letters.next_due());
  task->Run(*this);
  Commit();
  return parts_.clock.Now();
}

void Registrar::Apply(const SharedInput& input, Reply /*reply*/) {
  switch (input->kind_case()) {
    case proto::Input::kConsignment:
      return post_.Take(input->consignment(),
                        [this](DungeonId, std::string_view payload) { Receive(payload); });
    case proto::Input::kPostAnswer:
      return post_.Take(input->post_answer());
    case proto::Input::kBroadcast:
      return void(life_cycle_.PostToAll(input));
    case proto::Input::kPrivateDungeonRequest:
      return private_dungeons_.Hear(input);
    default:
      FailCheck("the registrar takes no such Input", __FILE__, __LINE__);
  }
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
  if (parking.blueprint().has_label() && parts_.telemetry.keeps_traces) {
    parts_.telemetry.traces.Push({parts_.telemetry.UnixMs(parts_.clock.Now()), "",
                                  DescribeWaiting(*parts_.realm.catalog(), parking.blueprint())});
  }
  depot_.OnParked(parking.blueprint());
  parked_.Keep({std::move(*parking.mutable_blueprint()),
                {parking.dungeon(), {parking.x(), parking.y(), parking.z()}}});
}

// A record changes in the same entry as the envelope that brought or takes its object.
void Registrar::Commit() {
  LetterDesk& letters = depot_.letters();
  if (!post_.needs_commit() && !letters.dirty() && !parked_.has_writes()) return;
  parts_.realm.is_depot_full = depot_.is_full();
  proto::Commit commit;
  letters.Cut(*commit.mutable_post());
  post_.Cut(*commit.mutable_post());
  Journal::Entry entry{
      .dungeon = kRegistrar, .commit = SerializeCommit(commit), .records = parked_.TakeWrites()};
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

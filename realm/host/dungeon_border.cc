#include "realm/host/dungeon_border.h"

#include <google/protobuf/arena.h>

#include <algorithm>
#include <utility>

#include "base/phrasebook.h"
#include "base/text.h"
#include "dungeon/objects/character.h"
#include "dungeon/rules/letters.h"
#include "dungeon/rules/parcels.h"
#include "dungeon/save/blueprint.h"
#include "dungeon/save/object_codec.h"
#include "dungeon/schema/services.h"
#include "proto/fields.h"
#include "proto/serialized.h"
#include "realm/host/activations.h"
#include "realm/host/parked_edit.h"
#include "realm/store/saved_realm.h"

namespace realmkeep {
namespace {

absl::Status CheckSize(const proto::Delivery& delivery) {
  if (delivery.ByteSizeLong() <= limits::kMaxTravellerBytes) return absl::OkStatus();
  return Refused("with all that it holds, it is past the limit of {} MB for one traveller",
                 limits::kMaxTravellerBytes / 1'000'000);
}

absl::StatusOr<std::string> PayloadOf(const proto::Delivery& delivery) {
  RK_RETURN_IF_ERROR(CheckSize(delivery));
  std::string payload(delivery.GetCachedSize(), '\0');
  delivery.SerializeWithCachedSizesToArray(reinterpret_cast<uint8_t*>(payload.data()));
  return payload;
}

}  // namespace

SharedInput MakeBroadcast(const RealmState& realm, Mail mail) {
  proto::Input input;
  input.mutable_broadcast()->set_topic(std::move(mail.topic));
  input.mutable_broadcast()->set_body(std::move(mail.body));
  return realm.broadcasts.Take(std::move(input));
}

Whereabouts DungeonBorder::WhereIs(ObjectId id) const {
  if (Has(id)) return Whereabouts::kHere;
  const DungeonId entry = realm_.directory->EntryOf(id);
  // An entry that points here is for a traveller on its way, unless it is about to be erased.
  const bool is_gone = entry == DungeonId::kNone
                           ? id.birthplace() == dungeon_.id()
                           : entry == dungeon_.id() && committer_.IsErasing(id);
  if (is_gone) return Whereabouts::kGone;
  // Whoever asks a birthplace has found no row, so the object may have ended on another node.
  if (id.birthplace() == dungeon_.id()) realm_.directory->Refresh(id);
  return Whereabouts::kElsewhere;
}

void DungeonBorder::CountBirths() {
  const auto objects = static_cast<int64_t>(dungeon_.core.object_count());
  if (objects != counted_) node_.telemetry.objects += objects - std::exchange(counted_, objects);
}

absl::Status DungeonBorder::CheckMayLeave() const {
  if (!dungeon_.in_play() && dungeon_.phase != HostedDungeon::Phase::kEvicting) {
    return Refused("{} is not in play", dungeon_.core.name());
  }
  if (!node_.journal.has_room()) return Unavailable("storage is behind, so nothing may travel");
  return absl::OkStatus();
}

void DungeonBorder::PointAt(DungeonId dungeon, std::span<const ObjectId> ids) {
  for (const ObjectId id : ids) committer_.directory().Point(id, dungeon);
  counted_ -= std::ssize(ids);
  if (std::ranges::any_of(ids, IsCharacter)) seats_.OnDeparture();
}

void DungeonBorder::Forget(ObjectId id) {
  committer_.EraseFromDirectory(id);
  if (IsCharacter(id)) seats_.OnDeparture();
}

absl::Status DungeonBorder::Send(std::string_view dungeon, std::span<const ObjectId> ids,
                                 const proto::Delivery& delivery) {
  RK_RETURN_IF_ERROR(CheckMayLeave());
  const DungeonId receiver = realm_.directory->Find(dungeon);
  if (receiver == DungeonId::kNone) {
    absl::Status unknown = NotFound("there is no dungeon \"{}\"", Printable(dungeon));
    dungeon_.core.Warn(
        fmt::format("{} cannot leave: {}", ids.front().ToString(), MessageOf(unknown)));
    return unknown;
  }
  RK_RETURN_IF_ERROR(CheckHasRoom(receiver, dungeon));
  if (IsDungeonOfService(*dungeon_.core.catalog, dungeon) &&
      (!delivery.traveller().has_inside_high() || std::ranges::any_of(ids, IsCharacter))) {
    return Refused("{} is the dungeon of a service, which takes only parcels", dungeon);
  }
  const absl::Status sent = SendTo(receiver, ids, delivery);
  return sent.ok() ? sent : Within(fmt::format("{} admits nobody", dungeon), sent);
}

absl::Status DungeonBorder::SendTo(DungeonId receiver, std::span<const ObjectId> ids,
                                   const proto::Delivery& delivery) {
  RK_ASSIGN_OR_RETURN(std::string payload, PayloadOf(delivery));
  RK_RETURN_IF_ERROR(post_.Send(receiver, std::move(payload)));
  PointAt(receiver, ids);
  ++node_.telemetry.in_transit;
  CountExit(receiver);
  return absl::OkStatus();
}

// Boyer and Moore's majority vote, with a short memory.
void DungeonBorder::CountExit(DungeonId receiver) {
  constexpr uint32_t kGreatestLead = 64;
  Gauges& gauges = *dungeon_.gauges;
  Raise(gauges.departures);
  const auto exit = static_cast<uint32_t>(receiver);
  if (exit_lead_ == 0) gauges.usual_exit.store(exit, std::memory_order_relaxed);
  const bool is_usual = gauges.usual_exit.load(std::memory_order_relaxed) == exit;
  exit_lead_ = is_usual ? std::min(exit_lead_ + 1, kGreatestLead) : exit_lead_ - 1;
}

absl::Status DungeonBorder::CheckAdmits(std::string_view dungeon) const {
  const DungeonId receiver = realm_.directory->Find(dungeon);
  if (receiver == DungeonId::kNone)
    return NotFound("there is no dungeon \"{}\"", Printable(dungeon));
  const std::shared_ptr<Port> port = realm_.directory->PortOf(receiver);
  if (port == nullptr || !port->open()) return Refused("{} is stopped", dungeon);
  return CheckHasRoom(receiver, dungeon);
}

absl::Status DungeonBorder::CheckHasRoom(DungeonId receiver, std::string_view name) const {
  const std::shared_ptr<Port> port = realm_.directory->PortOf(receiver);
  if (port == nullptr || !port->full()) return absl::OkStatus();
  return Refused("{} admits nobody, as it is at its limit of {} objects or {} MiB of fields", name,
                 limits::kMaxObjectsPerDungeon, 2 * limits::kMaxScriptStateBytes >> 20);
}

// Neither a full queue nor a stop refuses it, so that a player can always leave.
absl::Status DungeonBorder::Park(std::span<const ObjectId> ids, const proto::Blueprint& blueprint) {
  const DungeonCore& core = dungeon_.core;
  if (dungeon_.phase == HostedDungeon::Phase::kNew)
    return Refused("{} is not in play", core.name());
  proto::Delivery delivery;
  proto::Parking& parking = *delivery.mutable_parking();
  *parking.mutable_blueprint() = blueprint;
  const auto [x, y, z] = core.table.at(core.table.Find(ids.front()));
  parking.set_dungeon(core.name());
  parking.set_x(x);
  parking.set_y(y);
  parking.set_z(z);
  RK_ASSIGN_OR_RETURN(std::string payload, PayloadOf(delivery));
  post_.SendOrQueue(kRegistrar, std::move(payload));
  PointAt(kParked, ids);
  return absl::OkStatus();
}

// Only the registrar's node knows whether a link is open. From any other, the traveller finds out.
absl::Status DungeonBorder::CheckLink(std::string_view realm) const {
  const Catalog& catalog = *dungeon_.core.catalog;
  if (!catalog.logic().links.contains(realm))
    return catalog.phrases().Refusal("link.unknown", {{"realm", Printable(realm)}});
  if (realm_.registrar->is_here() && !realm_.directory->IsLinkOpen(realm))
    return catalog.phrases().Refusal("link.down", {{"realm", realm}});
  if (!CheckMayLeave().ok() || !CheckRoomToWait().ok())
    return catalog.phrases().Refusal("link.busy");
  return absl::OkStatus();
}

// It goes straight to where the directory points if it can, which spares the registrar most
// parcels.
absl::Status DungeonBorder::Ship(std::span<const ObjectId> ids, proto::Delivery& delivery) {
  if (dungeon_.phase == HostedDungeon::Phase::kNew) return CheckRoomToWait();
  proto::Traveller& parcel = *delivery.mutable_traveller();
  const DungeonId where =
      realm_.directory->WhereToLook(Label::Of(parcel.blueprint().label()).goal());
  const bool may_go = where != kParked && where != dungeon_.id() && CheckMayLeave().ok() &&
                      CheckHasRoom(where, "").ok();
  if (may_go && SendTo(where, ids, delivery).ok()) return absl::OkStatus();
  RK_RETURN_IF_ERROR(CheckSize(delivery));
  HandOver(parcel);
  counted_ -= std::ssize(ids);
  return absl::OkStatus();
}

void DungeonBorder::HandOver(proto::Traveller& parcel) {
  proto::Delivery delivery;
  proto::Blueprint& blueprint = *delivery.mutable_parking()->mutable_blueprint();
  blueprint.Swap(parcel.mutable_blueprint());
  if (!parcel.unparked()) ShiftTimers(blueprint, dungeon_.now() - node_.time.zero);
  post_.SendOrQueue(kRegistrar, Serialized(delivery));
  for (const proto::Object& object : blueprint.objects())
    committer_.directory().Point(IdOf(object), kParked);
}

absl::Status DungeonBorder::CheckRoomToWait() const {
  if (dungeon_.phase == HostedDungeon::Phase::kNew)
    return Refused("{} is not in play", dungeon_.core.name());
  if (post_.outbox_size() >= limits::kMaxOutboxEnvelopes) {
    return Unavailable("the outbox is at its limit of {} envelopes", limits::kMaxOutboxEnvelopes);
  }
  if (!realm_.is_depot_full) return absl::OkStatus();
  return Unavailable("the realm is at its limit of {} waiting parcels or {} MiB of waiting letters",
                     limits::kMaxWaitingParcels, limits::kMaxHeldLetterBytes >> 20);
}

void DungeonBorder::Receive(DungeonId sender, std::string_view payload) {
  google::protobuf::Arena arena;
  auto& delivery = *google::protobuf::Arena::CreateMessage<proto::Delivery>(&arena);
  RK_CHECK(delivery.ParseFromArray(payload.data(), static_cast<int>(payload.size())));
  if (delivery.has_letters()) return letters_.OnBatch(sender, delivery.letters());
  if (delivery.has_answer()) return letters_.OnAnswer(delivery.answer(), dungeon_.now());
  has_arrivals_ = true;
  if (delivery.has_new_character()) return Welcome(delivery.new_character());

  ReceiveTraveller(sender, delivery, payload.size());
}

void DungeonBorder::ReceiveTraveller(DungeonId sender, proto::Delivery& delivery, size_t bytes) {
  RK_CHECK(delivery.has_traveller() && delivery.traveller().unparked() == (sender == kRegistrar));
  proto::Traveller& traveller = *delivery.mutable_traveller();
  const ObjectId id = IdOf(traveller.blueprint().objects(0));
  committer_.directory().OnArrival(traveller.blueprint(), dungeon_.id());
  if (traveller.has_edit()) {
    counted_ += traveller.blueprint().objects_size();
    return SendReceipt(id, EditInPassing(dungeon_, traveller, node_.admin_verbs));
  }
  const bool was_parcel = traveller.blueprint().has_label();
  if (MustWait(dungeon_.core, dungeon_.now(), traveller)) {
    HandOver(traveller);
  } else {
    Admit(delivery);
    Weigh(bytes);
  }
  if (sender == kRegistrar) {
    if (!was_parcel) SendReceipt(id, proto::InputResult());
    return;
  }
  --node_.telemetry.in_transit;
  ++node_.telemetry.transfers;
}

// A blueprint comes from this process or from a checksummed store, so only a bug can spoil one.
// Going on would acknowledge it and lose the traveller; dying leaves it in the journal.
void DungeonBorder::Admit(const proto::Delivery& delivery) {
  const auto arrive = [&] {
    const absl::StatusOr<size_t> objects = dungeon_.core.travel.Arrive(delivery);
    if (!objects.ok()) {
      const absl::Status why = Within("an arrival in " + dungeon_.core.name(), objects.status());
      FailCheck(std::string(MessageOf(why)).c_str(), __FILE__, __LINE__);
    }
    counted_ += static_cast<int64_t>(*objects);
  };
  dungeon_.Activate(arrive,
                    [&](proto::Trigger& trigger) { *trigger.mutable_arrival() = delivery; });
  Raise(dungeon_.gauges->arrivals);
}

void DungeonBorder::Welcome(const proto::NewCharacter& wanted) {
  absl::Status status;
  dungeon_.Activate([&] { status = MakeCharacter(dungeon_.core, wanted); },
                    [&](proto::Trigger& trigger) { *trigger.mutable_new_character() = wanted; });
  SendReceipt({wanted.id_high(), wanted.id_low()},
              status.ok() ? Reply::Result(proto::InputResult()) : status);
}

void DungeonBorder::SendReceipt(ObjectId id, const Reply::Result& result) {
  proto::Delivery delivery;
  proto::Receipt& receipt = *delivery.mutable_receipt();
  receipt.set_id_high(id.high);
  receipt.set_id_low(id.low);
  if (!result.ok()) {
    SetFailure(result.status(), *receipt.mutable_failure());
  } else if (result->kind_case() != proto::InputResult::KIND_NOT_SET) {
    receipt.set_result(Serialized(*result));
  }
  post_.SendOrQueue(kRegistrar, Serialized(delivery));
}

// An arrival cannot fail, so a dungeon that holds too much can only ask not to be sent more.
void DungeonBorder::Weigh(size_t arrived_bytes) {
  const bool full = dungeon_.core.object_count() >= limits::kMaxObjectsPerDungeon ||
                    !arrivals_.Take(arrived_bytes, dungeon_.now());
  if (full != dungeon_.port->full()) dungeon_.port->set_full(full);
}

Time DungeonBorder::ReopenIfRoomy(bool has_committed) {
  if (!dungeon_.port->full()) return kNever;
  if (!has_committed && dungeon_.now() < weigh_again_at_) return weigh_again_at_;
  Weigh(limits::kMaxScriptStateBytes / 2);
  // That may have gone by a count from before the commit.
  return weigh_again_at_ = has_committed ? dungeon_.now() + StateQuota::kRecountPause : kNever;
}

absl::Status DungeonBorder::CheckRoomForLetters(size_t bytes) const {
  // Or two objects that answer each other could keep it from ever stopping.
  if (dungeon_.is_stopping()) return Refused("{} is stopping", dungeon_.core.name());
  if (letters_.waiting_bytes() + bytes <= limits::kMaxWaitingLetterBytes) return absl::OkStatus();
  return Unavailable("{} is at its limit of {} bytes of waiting letters", dungeon_.core.name(),
                     limits::kMaxWaitingLetterBytes);
}

absl::Status DungeonBorder::CheckRoomForBroadcasts(size_t count) const {
  return realm_.broadcasts.CheckRoom(count);
}

void DungeonBorder::Post(Mail mail) {
  if (mail.is_broadcast())
    return committer_.SendToRegistrar(MakeBroadcast(realm_, std::move(mail)));
  proto::Letter letter;
  letter.set_sender_high(mail.sender.high);
  letter.set_sender_low(mail.sender.low);
  letter.set_topic(std::move(mail.topic));
  letter.set_body(std::move(mail.body));
  if (mail.kind == Mail::kWaiting) letter.set_waits(true);
  if (mail.kind == Mail::kQuestion) letter.set_kind(proto::Letter::QUESTION);
  letters_.Write(mail.target, std::move(letter));
}

absl::Status DungeonBorder::CheckRoomForRequests(size_t count) const {
  return realm_.private_dungeon_requests.CheckRoom(count);
}

void DungeonBorder::Submit(const PrivateDungeonRequest& request) {
  proto::Input input;
  proto::Input::PrivateDungeonRequest& terms = *input.mutable_private_dungeon_request();
  SetId(request.asker, *terms.mutable_asker());
  terms.set_dungeon(request.dungeon);
  terms.set_from(request.from);
  if (request.exit) *terms.mutable_exit() = ExitTo(*request.exit);
  committer_.SendToRegistrar(realm_.private_dungeon_requests.Take(std::move(input)));
}

void DungeonBorder::Show(const Output& output) {
  if (output.kind == Output::kDisplay) return seats_.Display(output);
  if (output.kind == Output::kListen || output.kind == Output::kChannel)
    return seats_.Relay(output);
  if (output.kind == Output::kTell && IsCharacter(output.object)) {
    return seats_.Tell(output.object, output.text, output.voice);
  }
  if (output.kind == Output::kFailure) {
    seats_.OnFailure(output);
    probes_.OnFailure(output);
  }
  if (node_.on_output) return node_.on_output(dungeon_.core, output);
  if (output.kind == Output::kEmit) {
    return node_.telemetry.Emit({output.topic, output.text, /*is_scripts=*/true},
                                dungeon_.core.name());
  }
  node_.output_log.Write(dungeon_.core.name(), output, dungeon_.now());
}

void DungeonBorder::Record(TraceEvent&& event) {
  Telemetry& telemetry = node_.telemetry;
  Feed& feed = TraceEvent::IsEvent(event.kind) ? telemetry.events : telemetry.traces;
  feed.Push({telemetry.UnixMs(dungeon_.now()), dungeon_.core.name(), std::move(event)});
}

// An answer may pass the bound on waiting letters, as there is only one to each question.
void DungeonBorder::Deliver(ObjectId id, const proto::Letter& letter) {
  std::optional<proto::Letter> answer;
  dungeon_.Activate([&] { answer = OpenLetter(dungeon_.core.Find(id), letter); },
                    [&](proto::Trigger& trigger) {
                      SetId(id, *trigger.mutable_object());
                      *trigger.mutable_letter() = letter;
                    });
  if (answer) letters_.Write({letter.sender_high(), letter.sender_low()}, *std::move(answer));
}

void DungeonBorder::Drop(ObjectId writer, const proto::Letter& letter) {
  dungeon_.core.Complain(
      fmt::format("a letter \"{}\" from {} could be neither delivered nor returned",
                  Printable(letter.topic()), writer.ToString()));
}

}  // namespace realmkeep

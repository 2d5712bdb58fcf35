#include "realm/runner.h"

#include <google/protobuf/arena.h>

#include <algorithm>
#include <utility>

#include "base/limits.h"
#include "base/text.h"
#include "dungeon/character.h"
#include "dungeon/commit.h"
#include "dungeon/events.h"
#include "dungeon/object_codec.h"
#include "dungeon/spawn.h"
#include "dungeon/swap_catalog.h"
#include "realm/registrar.h"
#include "realm/seats.h"
#include "realm/store/saved_realm.h"

namespace realmkeep {
namespace {

// A gauge has one writer, so it needs no atomic addition.
void Raise(std::atomic<uint64_t>& gauge, uint64_t amount = 1) {
  gauge.store(gauge.load(std::memory_order_relaxed) + amount, std::memory_order_relaxed);
}

}  // namespace

DungeonRunner::DungeonRunner(RealmCore& realm, const proto::DungeonRecord& record)
    : realm_(realm),
      time_{realm.time.zero + Duration(record.clock_lag_us()), realm.time.unix_epoch},
      port_(std::make_shared<Port>(IdOf(record),
                                   realm.setup.dungeons->MakeStrand("d:" + record.name()))),
      dungeon_({IdOf(record), record.name(), realm.boot}, edition_->catalog, *this),
      post_(port_, *realm.directory, realm.setup.post_room),
      letters_(IdOf(record), post_, *realm.directory, *this) {
  dungeon_.dispatcher.ShowRunningIn(gauges_->handler);
  dungeon_.reports_events = realm.setup.reports_events;
  dungeon_.keeps_traces = realm.setup.keeps_traces;
}

DungeonRunner::~DungeonRunner() = default;

Seats& DungeonRunner::seats() {
  if (seats_ == nullptr) seats_ = std::make_unique<Seats>(*this);
  return *seats_;
}

absl::StatusOr<DungeonRunner*> DungeonRunner::Seat(std::unique_ptr<DungeonRunner> runner) {
  DungeonRunner* const seated = runner.get();
  const std::shared_ptr<Port> port = runner->port_;
  RK_RETURN_IF_ERROR(port->strand().Start(std::move(runner)));
  return seated;
}

void DungeonRunner::Release() {
  const std::shared_ptr<Port> port = port_;
  released_ = true;
  port->strand().Wake();
}

absl::Status DungeonRunner::Load(const proto::Commit& saved) {
  absl::Status status = LoadCommit(dungeon_, time_, saved);
  if (status.ok()) status = post_.Restore(saved.post());
  if (status.ok()) status = letters_.Restore(saved.post());
  counted_ = static_cast<int64_t>(dungeon_.object_count());
  Publish();
  return Within("the dungeon " + dungeon_.name(), status);
}

void DungeonRunner::Build(const DungeonPlan& plan, const proto::RealmCommit& creation) {
  const auto id = static_cast<uint32_t>(port_->id());
  dungeon_.random_source = Random(Random(realm_.setup.seed + id).Next());
  proto::Build build;
  Activate([&] { BuildDungeon(dungeon_, plan, build); });
  Publish();
  realm_commit_ = creation;
  Remember(build);
  Commit(/*first=*/true);
}

Time DungeonRunner::RunTurn() {
  if (!released_) return kNever;
  const Time began = clock_.Read();
  gauges_->turn_began.store(began, std::memory_order_relaxed);
  if (phase_ == Phase::kNew) {
    phase_ = Phase::kPlaying;
    CatchUp();
  }
  const bool idle = RunActivations();
  if (NextSweep() <= clock_.now()) sweeps_.RunNext(*this);
  const Time eviction_due = Evict();
  if (phase_ != Phase::kPlaying && eviction_due == kNever) SendPlayersAway();
  const Time seats_due = seats_ != nullptr ? seats_->Flush() : kNever;
  Publish();

  Time commit_due = NextCommit();
  if (commit_due <= clock_.now()) {
    // While the journal is full, changes coalesce here. A last commit cannot wait.
    const bool possible = realm_.journal.has_room() || phase_ == Phase::kQuitting;
    if (possible) Commit();
    commit_due = possible ? kNever : clock_.now() + Milliseconds(limits::kJournalFullRetryMs);
  }
  const Duration taken = clock_.Read() - began;
  Raise(gauges_->busy_us, taken.count());
  meter_.OnTurn(taken, dungeon_, realm_.telemetry);
  gauges_->turn_began.store(kNever, std::memory_order_relaxed);

  const bool stopped = phase_ == Phase::kStopping && commit_due == kNever &&
                       eviction_due == kNever && post_.outbox_size() == 0 && letters_.settled() &&
                       port_->drained();
  if (stopped || (phase_ == Phase::kQuitting && port_->mailbox_size() == 0)) return Finish();
  return idle ? std::min(
                    {NextTimer(), NextSweep(), NextLetter(), commit_due, eviction_due, seats_due})
              : clock_.now();
}

// Timers, letters and Tasks alternate, so that none can starve the others.
bool DungeonRunner::RunActivations() {
  const Time end = clock_.now() + Milliseconds(limits::kMaxTurnMs);
  for (int count = 0; count < limits::kMaxTurnActivations && clock_.now() < end; ++count) {
    const Time due = NextTimer();
    const bool fires = due <= clock_.now();
    if (fires) {
      clock_.Read();
      Raise(gauges_->timers);
      Raise(gauges_->timer_lateness_us, (clock_.now() - due).count());
      realm_.timer_lateness.Add(clock_.now() - due);
      dungeon_.FireTimer(clock_.now());
    }
    const bool writes = NextLetter() <= clock_.now();
    if (writes) letters_.Work(clock_.now());
    if (const std::unique_ptr<Task> task = port_->Take()) {
      Raise(gauges_->tasks);
      task->Run(*this);
    } else if (!fires && !writes) {
      return true;
    }
  }
  return false;
}

// In every turn, since any may have brought a traveller that was admitted before the stop.
Time DungeonRunner::Evict() {
  if (phase_ != Phase::kStopping || eviction_ == nullptr) return kNever;
  Activate([this] { eviction_->Sweep(dungeon_); });
  if (eviction_->over()) return kNever;
  return clock_.now() + Milliseconds(eviction_->held_up() ? limits::kJournalFullRetryMs : 0);
}

// So no character is ever in a stopped dungeon, or in one that is deleted.
void DungeonRunner::SendPlayersAway() {
  if (std::exchange(may_have_players_, false)) Activate([this] { ParkCharacters(dungeon_); });
}

Time DungeonRunner::NextTimer() const {
  return phase_ == Phase::kPlaying ? dungeon_.timers.next_due() : kNever;
}

Time DungeonRunner::NextSweep() const {
  return phase_ == Phase::kPlaying ? sweeps_.next_due() : kNever;
}

Time DungeonRunner::NextLetter() const {
  return phase_ == Phase::kQuitting ? kNever : letters_.next_due();
}

Time DungeonRunner::NextCommit() {
  const bool awaited = post_.needs_commit() || !on_durable_.empty() || !broadcasts_.empty() ||
                       !petitions_.empty() || !realm_commit_.records().empty();
  if (awaited) return clock_.now();
  if (!dungeon_.funnel.dirty() && !letters_.dirty()) return kNever;
  if (phase_ != Phase::kPlaying) return clock_.now();
  if (commit_due_ == kNever) commit_due_ = clock_.now() + realm_.setup.save_interval;
  return commit_due_;
}

void DungeonRunner::Commit(bool first) {
  google::protobuf::Arena arena;
  auto& commit = *google::protobuf::Arena::CreateMessage<proto::Commit>(&arena);
  CutCommit(dungeon_, time_, /*with_bounds=*/build_.has_value(), commit);
  if (post_.needs_commit()) post_.Cut(*commit.mutable_post());
  if (letters_.dirty()) letters_.Cut(*commit.mutable_post());
  if (auto build = std::exchange(build_, std::nullopt)) commit.add_builds(*std::move(build));
  realm_.journal.Append({.dungeon = port_->id(),
                         .commit = commit.SerializeAsString(),
                         .realm_commit = realm_commit_.SerializeAsString(),
                         .first = first,
                         .on_durable = std::exchange(on_durable_, {})});
  commit_due_ = kNever;
  // It opens again once there is a good deal of room.
  if (port_->full()) Weigh(limits::kMaxScriptStateBytes / 2);

  // The commit has its place. Entries are erased before any envelope is posted, or an object that
  // came home and left again could be on its way back by then.
  for (const ObjectId id : std::exchange(to_forget_, {})) realm_.directory->Forget(id, port_->id());
  post_.OnPlaced();
  for (const proto::Record& record : realm_commit_.records()) {
    if (record.has_value()) realm_.Notify([record](Registrar& self) { self.Keep(record); });
  }
  realm_commit_.Clear();
  for (auto& broadcast : std::exchange(broadcasts_, {})) {
    realm_.Notify([broadcast = std::move(broadcast)](Registrar& self) { self.Spread(broadcast); });
  }
  for (auto& petition : std::exchange(petitions_, {})) {
    realm_.Notify([petition = std::move(petition)](Registrar& self) {
      self.private_dungeons().Hear(petition);
    });
  }
}

void DungeonRunner::Publish() {
  const auto objects = static_cast<int64_t>(dungeon_.object_count());
  if (objects != counted_) realm_.objects += objects - std::exchange(counted_, objects);
  gauges_->objects.store(objects, std::memory_order_relaxed);
  gauges_->moves.store(dungeon_.moves, std::memory_order_relaxed);
  gauges_->outbox_envelopes.store(post_.outbox_size(), std::memory_order_relaxed);
  if (const bool has_timers = NextTimer() != kNever; has_timers != keeps_clock_) {
    keeps_clock_ = has_timers;
    realm_.journal.KeepClock(has_timers ? 1 : -1);
  }
}

void DungeonRunner::WhenDurable(std::function<void()> callback) {
  on_durable_.push_back(std::move(callback));
}

void DungeonRunner::FollowReloads() {
  if (edition_->next() == nullptr) return;
  while (std::shared_ptr<const Edition> next = edition_->next()) edition_ = std::move(next);
  if (seats_ != nullptr) seats_->Clear();
  SwapCatalog(dungeon_, edition_->catalog);
  CatchUp();
}

void DungeonRunner::CatchUp() {
  Activate([this] { CatchUpWithCatalog(dungeon_); });
  if (realm_.setup.reports_events || realm_.setup.on_output) sweeps_.Follow(dungeon_, clock_.now());
}

bool DungeonRunner::IsGone(ObjectId id) const {
  if (Has(id)) return false;
  const DungeonId entry = realm_.directory->EntryOf(id);
  if (entry == DungeonId::kNone) return id.birthplace() == port_->id();
  // An entry that points here is for a traveller on its way, unless it is about to be erased.
  return entry == port_->id() && std::ranges::find(to_forget_, id) != to_forget_.end();
}

void DungeonRunner::Stop(std::unique_ptr<Eviction> eviction) {
  eviction_ = std::move(eviction);
  phase_ = Phase::kStopping;
  halted_at_ = clock_.now();
  port_->Close();
}

void DungeonRunner::Quit() {
  phase_ = Phase::kQuitting;
  port_->Close();
}

Time DungeonRunner::Finish() {
  std::optional<Duration> stopped_at;
  if (phase_ == Phase::kStopping) stopped_at = halted_at_ - time_.zero;
  realm_.Notify(
      [name = dungeon_.name(), stopped_at](Registrar& self) { self.OnFinished(name, stopped_at); });
  return kFinished;
}

absl::Status DungeonRunner::CheckMayLeave() const {
  const bool evicting = phase_ == Phase::kStopping && eviction_ != nullptr;
  if (phase_ != Phase::kPlaying && !evicting) return Refused("{} is not in play", dungeon_.name());
  if (!realm_.journal.has_room()) return Unavailable("storage is behind, so nothing may travel");
  return absl::OkStatus();
}

void DungeonRunner::PointAt(DungeonId dungeon, std::span<const ObjectId> ids) {
  for (const ObjectId id : ids) realm_.directory->Point(id, dungeon);
  counted_ -= std::ssize(ids);
  if (seats_ != nullptr && std::ranges::any_of(ids, IsCharacter)) seats_->OnDeparture();
}

void DungeonRunner::Forget(ObjectId id) {
  to_forget_.push_back(id);
  if (seats_ != nullptr && IsCharacter(id)) seats_->OnDeparture();
}

absl::Status DungeonRunner::Send(std::string_view dungeon, std::span<const ObjectId> ids,
                                 const proto::Delivery& delivery) {
  RK_RETURN_IF_ERROR(CheckMayLeave());
  const DungeonId receiver = realm_.directory->Find(dungeon);
  if (receiver == DungeonId::kNone) {
    absl::Status unknown = NotFound("there is no dungeon \"{}\"", Printable(dungeon));
    dungeon_.Warn(fmt::format("{} cannot leave: {}", ids.front().ToString(), MessageOf(unknown)));
    return unknown;
  }
  RK_RETURN_IF_ERROR(CheckHasRoom(receiver, dungeon));
  if (const absl::Status sent = post_.Send(receiver, delivery.SerializeAsString()); !sent.ok()) {
    return Within(fmt::format("{} admits nobody", dungeon), sent);
  }
  PointAt(receiver, ids);
  ++realm_.in_transit;
  Raise(gauges_->departures);
  return absl::OkStatus();
}

absl::Status DungeonRunner::CheckAdmits(std::string_view dungeon) const {
  const DungeonId receiver = realm_.directory->Find(dungeon);
  if (receiver == DungeonId::kNone)
    return NotFound("there is no dungeon \"{}\"", Printable(dungeon));
  const std::shared_ptr<Port> port = realm_.directory->PortOf(receiver);
  if (port == nullptr || !port->open()) return Refused("{} is stopped", dungeon);
  return CheckHasRoom(receiver, dungeon);
}

absl::Status DungeonRunner::CheckHasRoom(DungeonId receiver, std::string_view name) const {
  const std::shared_ptr<Port> port = realm_.directory->PortOf(receiver);
  if (port == nullptr || !port->full()) return absl::OkStatus();
  return Refused("{} admits nobody, as it is at its limit of {} objects or {} MiB of fields", name,
                 limits::kMaxObjectsPerDungeon, 2 * limits::kMaxScriptStateBytes >> 20);
}

// An arrival cannot fail, so a dungeon that holds too much can only ask not to be sent more.
void DungeonRunner::Weigh(size_t arrived_bytes) {
  const bool full = dungeon_.object_count() >= limits::kMaxObjectsPerDungeon ||
                    !arrivals_.Take(arrived_bytes, clock_.now());
  if (full != port_->full()) port_->set_full(full);
}

void DungeonRunner::Receive(DungeonId sender, std::string_view payload) {
  // The sender may have heard of a reload first.
  FollowReloads();
  google::protobuf::Arena arena;
  auto& delivery = *google::protobuf::Arena::CreateMessage<proto::Delivery>(&arena);
  RK_CHECK(delivery.ParseFromArray(payload.data(), static_cast<int>(payload.size())));
  if (delivery.has_letters()) return letters_.OnBatch(sender, delivery.letters());
  if (delivery.has_answer()) return letters_.OnAnswer(delivery.answer(), clock_.now());
  Activate([&] { NoteArrival(dungeon_.travel.Arrive(delivery)); });
  Weigh(payload.size());
  --realm_.in_transit;
  ++realm_.transfers;
}

// A blueprint comes from this process or from a checksummed store, so only a bug can spoil one.
// Going on would acknowledge it and lose the traveller; dying leaves it in the journal.
void DungeonRunner::NoteArrival(const absl::StatusOr<size_t>& objects) {
  if (!objects.ok()) {
    FailCheck(
        fmt::format("an arrival in {}: {}", dungeon_.name(), MessageOf(objects.status())).c_str(),
        __FILE__, __LINE__);
  }
  counted_ += static_cast<int64_t>(*objects);
  may_have_players_ = true;
  Raise(gauges_->arrivals);
}

absl::Status DungeonRunner::Park(std::span<const ObjectId> ids, const proto::Blueprint& blueprint) {
  if (phase_ == Phase::kNew) return Refused("{} is not in play", dungeon_.name());
  proto::Record& record = *realm_commit_.add_records();
  record.set_kind(proto::Record::PARKED);
  record.set_key(ids.front().ToString());
  record.set_value(blueprint.SerializeAsString());
  const Position at = dungeon_.table.at(dungeon_.table.Find(ids.front()));
  *record.mutable_parked_from() = ExitTo({dungeon_.name(), at});
  PointAt(kParked, ids);
  return absl::OkStatus();
}

void DungeonRunner::Unpark(ObjectId id, const proto::Blueprint& blueprint, const Destination& at) {
  FollowReloads();
  proto::Record& erasure = *realm_commit_.add_records();
  erasure.set_kind(proto::Record::PARKED);
  erasure.set_key(id.ToString());
  for (const proto::Object& object : blueprint.objects()) {
    realm_.directory->Point(IdOf(object), port_->id());
  }
  Activate([&] {
    NoteArrival(dungeon_.travel.Arrive(blueprint, {clock_.now(), time_.unix_epoch}, at));
  });
}

absl::Status DungeonRunner::CheckRoomForLetters(size_t bytes) const {
  // Or two objects that answer each other could keep it from ever stopping.
  if (phase_ == Phase::kStopping) return Refused("{} is stopping", dungeon_.name());
  if (letters_.waiting_bytes() + bytes <= limits::kMaxWaitingLetterBytes) return absl::OkStatus();
  return Unavailable("{} is at its limit of {} bytes of waiting letters", dungeon_.name(),
                     limits::kMaxWaitingLetterBytes);
}

absl::Status DungeonRunner::CheckRoomForBroadcasts(size_t count) const {
  return realm_.broadcasts.CheckRoom(count);
}

void DungeonRunner::Post(Mail mail) {
  if (mail.is_broadcast()) return broadcasts_.push_back(realm_.broadcasts.Take(std::move(mail)));
  proto::Letter letter;
  letter.set_sender_high(mail.sender.high);
  letter.set_sender_low(mail.sender.low);
  letter.set_topic(std::move(mail.topic));
  letter.set_body(std::move(mail.body));
  letters_.Write(mail.target, std::move(letter));
}

absl::Status DungeonRunner::CheckRoomForPetitions(size_t count) const {
  return realm_.petitions.CheckRoom(count);
}

void DungeonRunner::Submit(const Petition& petition) {
  petitions_.push_back(realm_.petitions.Take(petition));
}

void DungeonRunner::Show(const Output& output) {
  if (realm_.setup.on_output) return realm_.setup.on_output(dungeon_, output);
  if (output.kind == Output::kTell && IsCharacter(output.object)) {
    return seats().Tell(output.object, output.text, output.voice);
  }
  if (output.kind == Output::kEmit) {
    return realm_.Emit({output.topic, output.text, /*is_scripts=*/true}, dungeon_.name());
  }
  realm_.output_log.Write(dungeon_.name(), output, clock_.now());
}

void DungeonRunner::Record(Happening&& happening) {
  Telemetry& telemetry = realm_.telemetry;
  Feed& feed = Happening::IsEvent(happening.kind) ? telemetry.events : telemetry.traces;
  feed.Push({realm_.UnixMs(clock_.now()), dungeon_.name(), std::move(happening)});
}

void DungeonRunner::Deliver(ObjectId id, const proto::Letter& letter) {
  const ObjectId other{letter.sender_high(), letter.sender_low()};
  Activate([&] {
    const GameObject object = dungeon_.Find(id);
    if (letter.returned()) {
      object.Send(Undeliverable{other, letter.topic(), letter.body()});
    } else {
      object.Send(Letter{other, letter.topic(), letter.body()});
    }
  });
}

void DungeonRunner::Drop(ObjectId writer, const proto::Letter& letter) {
  dungeon_.Complain(fmt::format("a letter \"{}\" from {} could be neither delivered nor returned",
                                Printable(letter.topic()), writer.ToString()));
}

bool DungeonRunner::Claim(ObjectId id) { return realm_.directory->Claim(id, port_->id()); }

}  // namespace realmkeep

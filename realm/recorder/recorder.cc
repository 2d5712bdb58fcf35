#include "realm/recorder/recorder.h"

#include "dungeon/objects/weight.h"
#include "dungeon/save/commit.h"

namespace realmkeep {

Recorder::Recorder(DungeonCore& core, const TimeBase& time, std::optional<FlightSettings> flight,
                   MemoryBudget& flight_memory)
    : core_(core), time_(time), flight_(flight), flight_memory_(flight_memory) {
  piece_.add_activations();
  core_.umpire = this;
  core_.funnel.TrackChanges(true);
}

Recorder::~Recorder() {
  core_.umpire = nullptr;
  core_.funnel.TrackChanges(false);
}

absl::StatusOr<std::shared_ptr<Tape>> Recorder::BeginTape(Time now) {
  if (!hash_) hash_.emplace(core_, time_);
  FindChanges();
  RK_ASSIGN_OR_RETURN(std::shared_ptr<Tape> tape, Tape::Begin(core_, time_, now, last_hash_));
  tapes_.push_back(tape);
  accounts_.clear();
  return tape;
}

absl::StatusOr<std::shared_ptr<Tape>> Recorder::FlightTape(Time now) {
  if (!flight_) return Refused("the flight recorder is off; set `enabled` under [recorder]");
  if (newer_ == nullptr) TurnFlightTapes(now);
  if (newer_ == nullptr) return flight_trouble_;
  return older_ != nullptr ? older_ : newer_;
}

size_t Recorder::flight_bytes() const {
  return (older_ != nullptr ? older_->held_bytes() : 0) +
         (newer_ != nullptr ? newer_->held_bytes() : 0);
}

absl::StatusOr<std::shared_ptr<Tape>> Recorder::BeginFlightTape(Time now) {
  if (core_.object_count() > limits::kMaxFlightObjects) {
    return Refused("{} is past the flight recorder's limit of {} objects", core_.name(),
                   limits::kMaxFlightObjects);
  }
  // While it is made, a snapshot is there as messages and as bytes.
  constexpr size_t kCopies = 3;
  const size_t weight = core_.object_count() * kBytesPerObject + Weigh(core_.table).state_bytes;
  if (!flight_memory_.TryResize(flight_bytes() + kCopies * weight)) {
    return Refused("{} has no flight recorder for now, as the memory for those is used up",
                   core_.name());
  }
  return BeginTape(now);
}

void Recorder::TurnFlightTapes(Time now) {
  older_ = std::exchange(newer_, nullptr);
  const absl::StatusOr<std::shared_ptr<Tape>> next = BeginFlightTape(now);
  if (next.ok()) newer_ = *next;
  // One activation may have been larger than all that is to be kept.
  const bool is_spoilt =
      older_ != nullptr && (older_->is_full() || older_->activation_bytes() > flight_->bytes);
  if (is_spoilt || !next.ok()) older_ = nullptr;
  flight_memory_.Resize(flight_bytes());
  if (!next.ok() && flight_trouble_.ok()) core_.Warn(MessageOf(next.status()));
  flight_trouble_ = next.status();
  retry_flight_at_ = next.ok() ? Time::min() : now + flight_->span;
}

void Recorder::Begin(Time now) {
  if (flight_ && newer_ == nullptr && now >= retry_flight_at_) TurnFlightTapes(now);
  is_listening_ = hash_.has_value();
  asked_ = {};
}

void Recorder::End(absl::FunctionRef<void(proto::Trigger&)> describe) {
  if (!std::exchange(is_listening_, false)) return;
  FindChanges();
  describe(*activation().mutable_trigger());
  Write(core_.now);
}

void Recorder::AfterUnrecordable(std::string_view what, bool is_notable) {
  if (!hash_) return;
  FindChanges();
  if (!has_changed_state_ && !is_notable) return;
  proto::Trigger::Unrecordable& work = *activation().mutable_trigger()->mutable_unrecordable();
  work.set_what(std::string(what));
  if (has_changed_state_)
    CopyToCommit(core_, time_, changed_slots_, /*with_bounds=*/false, *work.mutable_effects());
  Write(core_.now);
}

void Recorder::AfterReload(Time now) {
  if (!hash_) return;
  hash_->RefreshAll();
  FindChanges();
  activation().mutable_trigger()->mutable_reload();
  Write(now);
}

void Recorder::FindChanges() {
  changed_slots_.clear();
  core_.funnel.NoteChanges([this](Slot slot) {
    if (hash_->Refresh(slot)) changed_slots_.push_back(slot);
  });
  const uint64_t hash = hash_->value(), overruns = core_.overruns.changes;
  has_changed_state_ = hash != last_hash_ || overruns != last_overruns_;
  last_hash_ = hash;
  last_overruns_ = overruns;
}

void Recorder::Write(Time now) {
  proto::Activation& entry = activation();
  entry.set_at_us((now - time_.zero).count());
  if (core_.has_spectators) entry.set_has_spectators(true);
  entry.set_hash(last_hash_);
  RK_CHECK(piece_.SerializeToString(&piece_bytes_));
  const Catalog* const edition = entry.trigger().has_reload() ? core_.catalog.get() : nullptr;
  entry.Clear();
  std::erase_if(tapes_, [&](const std::weak_ptr<Tape>& held) {
    const std::shared_ptr<Tape> tape = held.lock();
    if (tape != nullptr) tape->Add(piece_bytes_, edition);
    return tape == nullptr;
  });
  if (tapes_.empty()) hash_.reset();
  if (newer_ == nullptr) return;

  // A large dungeon where little happens would spend its time on snapshots.
  constexpr size_t kSnapshotBytesPerByte = 8;
  const size_t bytes = newer_->activation_bytes();
  const bool is_old = now - newer_->began() >= flight_->span &&
                      bytes * kSnapshotBytesPerByte >= newer_->snapshot_bytes();
  const bool has_room =
      flight_bytes() == flight_memory_.bytes() || flight_memory_.TryResize(flight_bytes());
  if (!has_room) older_ = newer_ = nullptr;
  if (!has_room || is_old || bytes >= flight_->bytes / 2 || newer_->is_full()) TurnFlightTapes(now);
}

proto::Answer* Recorder::Answer(Question question, bool is_usual) {
  const uint32_t ordinal = asked_[question]++;
  if (is_usual || !is_listening_) return nullptr;
  proto::Answer* const answer = activation().add_answers();
  answer->set_question(question);
  answer->set_ordinal(ordinal);
  return answer;
}

void Recorder::Note(Question question, const absl::Status& answer) {
  if (proto::Answer* const noted = Answer(question, answer.ok()))
    SetFailure(answer, *noted->mutable_refusal());
}

void Recorder::NoteAccount(AccountKey key, const std::optional<AccountEntry>& answer) {
  constexpr size_t kMostKnown = 10'000;
  const auto known = accounts_.find(key);
  proto::Answer* const noted =
      Answer(proto::Answer::ACCOUNT, known != accounts_.end() && known->second == answer);
  if (noted == nullptr) return;
  SetAccount(key, answer, *noted);
  if (accounts_.size() == kMostKnown) accounts_.clear();
  accounts_[std::move(key)] = answer;
}

void Recorder::EndCall(const Timing& timing) {
  proto::Answer* const noted = Answer(proto::Answer::TIMING, timing == Timing());
  if (noted == nullptr) return;
  noted->set_cpu_us(timing.cpu.count());
  if (timing.stopped_at) noted->set_stopped_at(*timing.stopped_at);
}

bool Recorder::JudgeRoom(bool has_room) {
  Answer(proto::Answer::ROOM_FOR_FIELDS, has_room);
  return has_room;
}

}  // namespace realmkeep

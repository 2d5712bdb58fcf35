#pragma once

#include <absl/functional/function_ref.h>

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/memory_budget.h"
#include "dungeon/border/umpire.h"
#include "dungeon/save/state_hash.h"
#include "realm/recorder/answers.h"
#include "realm/recorder/flight_settings.h"
#include "realm/recorder/tape.h"

namespace realmkeep {

// Writes each activation of one dungeon to the tapes that are running. It belongs to that dungeon's
// thread.
//
// The flight recorder is two tapes that overlap. Once the newer holds enough, the older is dropped
// and another begins. So there is always one that reaches far enough back.
class Recorder final : private Umpire {
 public:
  // The flight recorders of a node share `flight_memory`.
  Recorder(DungeonCore& core, const TimeBase& time, std::optional<FlightSettings> flight,
           MemoryBudget& flight_memory);
  Recorder(const Recorder&) = delete;
  Recorder& operator=(const Recorder&) = delete;
  ~Recorder();

  // A tape runs for as long as anyone else holds it.
  absl::StatusOr<std::shared_ptr<Tape>> BeginTape(Time now);
  // The older of the flight recorder's.
  absl::StatusOr<std::shared_ptr<Tape>> FlightTape(Time now);

  // Around an activation that a replay can run again. The flight recorder begins with the first, so
  // a dungeon where nothing happens costs nothing.
  void Begin(Time now);
  void End(absl::FunctionRef<void(proto::Trigger&)> describe);
  // For `describe` to ask.
  bool has_changed_state() const { return has_changed_state_; }

  // After any other, of which a replay needs only the effects. With none, it is left out unless
  // `is_notable`.
  void AfterUnrecordable(std::string_view what, bool is_notable);
  void AfterReload(Time now);

  // The answers of the Border.
  void Note(Question question, const absl::Status& answer);
  void NoteAccount(AccountKey key, const std::optional<AccountEntry>& answer);

 private:
  std::optional<Timing> BeginCall() override { return std::nullopt; }
  void EndCall(const Timing& timing) override;
  bool JudgeRoom(bool has_room) override;

  // Counts the question. The result is null if the answer is the usual one, or is not needed.
  proto::Answer* Answer(Question question, bool is_usual);
  // Brings the hash up to date.
  void FindChanges();
  void Write(Time now);
  void TurnFlightTapes(Time now);
  absl::StatusOr<std::shared_ptr<Tape>> BeginFlightTape(Time now);
  size_t flight_bytes() const;
  proto::Activation& activation() { return *piece_.mutable_activations(0); }

  DungeonCore& core_;
  const TimeBase time_;
  const std::optional<FlightSettings> flight_;

  std::vector<std::weak_ptr<Tape>> tapes_;
  std::shared_ptr<Tape> older_;
  std::shared_ptr<Tape> newer_;
  MemoryBudget::Claim flight_memory_;
  // Why there are neither, and when to try again.
  absl::Status flight_trouble_;
  Time retry_flight_at_ = Time::min();

  // While any tape runs. The two numbers are as of the last activation.
  std::optional<StateHash> hash_;
  uint64_t last_hash_ = 0;
  uint64_t last_overruns_ = 0;
  // As every tape has them.
  KnownAccounts accounts_;

  // Of the present activation.
  bool is_listening_ = false;
  QuestionCounts asked_{};
  std::vector<Slot> changed_slots_;
  bool has_changed_state_ = false;
  proto::Recording piece_;
  std::string piece_bytes_;
};

}  // namespace realmkeep

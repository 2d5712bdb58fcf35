#include "realm/replay/replayed_border.h"

namespace realmkeep::replay {

ReplayedBorder::ReplayedBorder(const proto::Recording& recording,
                               std::function<void(const Output&)> show)
    : realm_time_{Time(Duration(recording.realm_zero_us())),
                  Time(Duration(recording.unix_epoch_us()))},
      calendar_{Milliseconds(recording.calendar().day_ms()), recording.calendar().days_per_moon(),
                recording.calendar().days_per_season()},
      show_(std::move(show)) {
  for (const proto::Activation& activation : recording.activations()) {
    for (const Answer& answer : activation.answers()) {
      if (answer.question() == Answer::ACCOUNT)
        accounts_.try_emplace(AccountKeyOf(answer), realmkeep::AccountOf(answer));
    }
  }
}

void ReplayedBorder::Begin(const proto::Activation& activation) {
  // Edited scripts may not have asked for them.
  for (const auto& [key, answer] : answers_) {
    if (key.first == Answer::ACCOUNT)
      accounts_[AccountKeyOf(*answer)] = realmkeep::AccountOf(*answer);
  }
  answers_.clear();
  for (const Answer& answer : activation.answers())
    answers_[{answer.question(), answer.ordinal()}] = &answer;
  asked_ = {};
  foreseen_.clear();
}

void ReplayedBorder::BeginLook(const proto::Activation& next) {
  Begin(proto::Activation::default_instance());
  for (const Answer& answer : next.answers()) {
    if (answer.question() == Answer::ACCOUNT)
      foreseen_.try_emplace(AccountKeyOf(answer), realmkeep::AccountOf(answer));
  }
}

const proto::Answer* ReplayedBorder::Next(Question question) const {
  const auto found = answers_.find({question, asked_[question]++});
  return found != answers_.end() ? found->second : nullptr;
}

absl::Status ReplayedBorder::Verdict(Question question) const {
  const Answer* const answer = Next(question);
  return answer != nullptr ? StatusOf(answer->refusal()) : absl::OkStatus();
}

std::optional<AccountEntry> ReplayedBorder::Account(const AccountKey& key) const {
  if (const Answer* const news = Next(Answer::ACCOUNT))
    accounts_[AccountKeyOf(*news)] = realmkeep::AccountOf(*news);
  if (const auto seen = foreseen_.find(key); seen != foreseen_.end()) return seen->second;
  const auto found = accounts_.find(key);
  return found != accounts_.end() ? found->second : std::nullopt;
}

std::optional<Timing> ReplayedBorder::BeginCall() {
  if (!judges_scripts_) return std::nullopt;
  const Answer* const answer = Next(Answer::TIMING);
  if (answer == nullptr) return Timing();
  return Timing{Duration(answer->cpu_us()),
                answer->has_stopped_at() ? std::optional(answer->stopped_at()) : std::nullopt};
}

bool ReplayedBorder::JudgeRoom(bool has_room) {
  return judges_scripts_ ? Next(Answer::ROOM_FOR_FIELDS) == nullptr : has_room;
}

}  // namespace realmkeep::replay

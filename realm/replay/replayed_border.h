#pragma once

#include <functional>
#include <map>

#include "dungeon/border/border.h"
#include "dungeon/border/umpire.h"
#include "realm/recorder/answers.h"

namespace realmkeep::replay {

// The realm around a dungeon that is replayed. It gives the answers that were recorded, and to a
// question that was never asked, the usual one. What leaves the dungeon goes nowhere.
class ReplayedBorder final : public Border, public Umpire {
 public:
  ReplayedBorder(const proto::Recording& recording, std::function<void(const Output&)> show);

  // The answers are those of `activation` from now on.
  void Begin(const proto::Activation& activation);

  // For a look between two activations. An account may have changed at any time since it was last
  // asked for, so it is shown as `next` will first find it.
  void BeginLook(const proto::Activation& next);

  // Leaves the time and the room that scripts have to this machine. It is for scripts that are not
  // those of the recording, whose verdicts would not fit.
  void set_judges_scripts(bool judges) { judges_scripts_ = judges; }

 private:
  using Answer = proto::Answer;

  absl::Status Send(std::string_view, std::span<const ObjectId>, const proto::Delivery&) override {
    return Verdict(Answer::SEND);
  }
  absl::Status CheckAdmits(std::string_view) const override { return Verdict(Answer::ADMITS); }
  absl::Status Park(std::span<const ObjectId>, const proto::Blueprint&) override {
    return Verdict(Answer::PARK);
  }
  absl::Status CheckLink(std::string_view) const override { return Verdict(Answer::LINK); }
  absl::Status Ship(std::span<const ObjectId>, proto::Delivery&) override {
    return Verdict(Answer::SHIP);
  }
  absl::Status CheckRoomToWait() const override { return Verdict(Answer::ROOM_TO_WAIT); }
  absl::Status CheckRoomForLetters(size_t) const override {
    return Verdict(Answer::ROOM_FOR_LETTERS);
  }
  absl::Status CheckRoomForBroadcasts(size_t) const override {
    return Verdict(Answer::ROOM_FOR_BROADCASTS);
  }
  absl::Status CheckRoomForRequests(size_t) const override {
    return Verdict(Answer::ROOM_FOR_REQUESTS);
  }
  absl::Status TakeMemory(size_t) override { return Verdict(Answer::MEMORY); }
  bool Claim(ObjectId) override { return Verdict(Answer::CLAIM).ok(); }
  std::optional<AccountEntry> FindAccount(std::string_view name) const override {
    return Account({std::string(name), {}});
  }
  std::optional<AccountEntry> AccountOf(ObjectId character) const override {
    return Account({{}, character});
  }
  void Post(Mail) override {}
  void Forget(ObjectId) override {}
  void Show(const Output& output) override { show_(output); }
  TimeBase realm_time() const override { return realm_time_; }
  Calendar calendar() const override { return calendar_; }

  std::optional<Timing> BeginCall() override;
  void EndCall(const Timing& /*timing*/) override {}
  bool JudgeRoom(bool has_room) override;

  // Counts the question. The result is null if the answer was the usual one.
  const Answer* Next(Question question) const;
  absl::Status Verdict(Question question) const;
  std::optional<AccountEntry> Account(const AccountKey& key) const;

  const TimeBase realm_time_;
  const Calendar calendar_;
  const std::function<void(const Output&)> show_;
  bool judges_scripts_ = true;

  // Of the present activation, by question and ordinal.
  std::map<std::pair<Question, uint32_t>, const Answer*> answers_;
  mutable QuestionCounts asked_{};
  // Each as it is now, or else as it will first be.
  mutable KnownAccounts accounts_;
  KnownAccounts foreseen_;
};

}  // namespace realmkeep::replay

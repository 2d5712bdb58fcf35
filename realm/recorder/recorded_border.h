#pragma once

#include <memory>
#include <utility>

#include "realm/recorder/recorder.h"

namespace realmkeep {

// Stands between a dungeon and its real Border, and tells its recorder, while it has one, of every
// answer.
class RecordedBorder final : public Border {
 public:
  RecordedBorder(Border& real, const std::unique_ptr<Recorder>& recorder)
      : real_(real), recorder_(recorder) {}

 private:
  using Answer = proto::Answer;

  absl::Status Send(std::string_view dungeon, std::span<const ObjectId> ids,
                    const proto::Delivery& delivery) override {
    return Noted(Answer::SEND, real_.Send(dungeon, ids, delivery));
  }
  absl::Status CheckAdmits(std::string_view dungeon) const override {
    return Noted(Answer::ADMITS, real_.CheckAdmits(dungeon));
  }
  absl::Status Park(std::span<const ObjectId> ids, const proto::Blueprint& blueprint) override {
    return Noted(Answer::PARK, real_.Park(ids, blueprint));
  }
  absl::Status CheckLink(std::string_view realm) const override {
    return Noted(Answer::LINK, real_.CheckLink(realm));
  }
  absl::Status Ship(std::span<const ObjectId> ids, proto::Delivery& delivery) override {
    return Noted(Answer::SHIP, real_.Ship(ids, delivery));
  }
  absl::Status CheckRoomToWait() const override {
    return Noted(Answer::ROOM_TO_WAIT, real_.CheckRoomToWait());
  }
  absl::Status CheckRoomForLetters(size_t bytes) const override {
    return Noted(Answer::ROOM_FOR_LETTERS, real_.CheckRoomForLetters(bytes));
  }
  absl::Status CheckRoomForBroadcasts(size_t count) const override {
    return Noted(Answer::ROOM_FOR_BROADCASTS, real_.CheckRoomForBroadcasts(count));
  }
  absl::Status CheckRoomForRequests(size_t count) const override {
    return Noted(Answer::ROOM_FOR_REQUESTS, real_.CheckRoomForRequests(count));
  }
  absl::Status TakeMemory(size_t bytes) override {
    return Noted(Answer::MEMORY, real_.TakeMemory(bytes));
  }
  void NoteArrival(Slot root) override { real_.NoteArrival(root); }
  void NoteDeparture(Slot root) override { real_.NoteDeparture(root); }
  bool Claim(ObjectId id) override {
    return Noted(Answer::CLAIM, real_.Claim(id) ? absl::OkStatus() : Refused("it is taken")).ok();
  }
  std::optional<AccountEntry> FindAccount(std::string_view name) const override {
    std::optional<AccountEntry> account = real_.FindAccount(name);
    if (recorder_ != nullptr) recorder_->NoteAccount({std::string(name), {}}, account);
    return account;
  }
  std::optional<AccountEntry> AccountOf(ObjectId character) const override {
    std::optional<AccountEntry> account = real_.AccountOf(character);
    if (recorder_ != nullptr) recorder_->NoteAccount({{}, character}, account);
    return account;
  }

  // These have no answer, or always the same.
  void Post(Mail mail) override { real_.Post(std::move(mail)); }
  void Submit(const PrivateDungeonRequest& request) override { real_.Submit(request); }
  void Show(const Output& output) override { real_.Show(output); }
  void Record(TraceEvent&& event) override { real_.Record(std::move(event)); }
  void Forget(ObjectId id) override { real_.Forget(id); }
  TimeBase realm_time() const override { return real_.realm_time(); }
  Calendar calendar() const override { return real_.calendar(); }

  absl::Status Noted(Question question, absl::Status answer) const {
    if (recorder_ != nullptr) recorder_->Note(question, answer);
    return answer;
  }

  Border& real_;
  const std::unique_ptr<Recorder>& recorder_;
};

}  // namespace realmkeep

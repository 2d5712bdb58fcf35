#include "task/post/letter_desk.h"

#include <algorithm>

#include "base/check.h"
#include "base/limits.h"
#include "base/status.h"
#include "proto/object.pb.h"
#include "proto/serialized.h"

namespace realmkeep {
namespace {

ObjectId TargetOf(const auto& message) { return {message.target_high(), message.target_low()}; }

template <class Message>
Message& Aim(Message* message, ObjectId target) {
  message->set_target_high(target.high);
  message->set_target_low(target.low);
  return *message;
}

size_t SizeOf(const proto::Letter& letter) {
  return limits::kLetterOverheadBytes + letter.topic().size() + letter.body().size() +
         letter.question().size();
}

}  // namespace

absl::Status LetterDesk::Restore(const proto::PostCommit& saved) {
  for (const proto::Mailbag& entry : saved.mailbags()) {
    if (entry.in_flight() > static_cast<size_t>(entry.letters_size())) {
      return Damaged("it lacks letters that are in flight");
    }
    bags_[TargetOf(entry)] = {.letters = {entry.letters().begin(), entry.letters().end()},
                              .saved = static_cast<size_t>(entry.letters_size()),
                              .in_flight = entry.in_flight(),
                              .search = Search(limits::kMaxLetterMisses, entry.misses())};
    for (const proto::Letter& letter : entry.letters()) waiting_bytes_ += SizeOf(letter);
    if (entry.in_flight() == 0) due_.emplace(now_, TargetOf(entry));
  }
  return absl::OkStatus();
}

void LetterDesk::Write(ObjectId target, proto::Letter letter) {
  const auto [entry, is_new] = bags_.try_emplace(target);
  Bag& bag = entry->second;
  waiting_bytes_ += SizeOf(letter);
  bag.letters.push_back(std::move(letter));
  changed_.try_emplace(target);
  if (is_new) due_.emplace(now_, target);
}

void LetterDesk::Hold(const proto::LetterBatch& batch) {
  for (const proto::Letter& letter : batch.letters()) Write(TargetOf(batch), letter);
}

void LetterDesk::Wake(ObjectId target) {
  const auto found = bags_.find(target);
  if (found != bags_.end() && std::exchange(found->second.asleep, false))
    due_.emplace(now_, target);
}

void LetterDesk::Work(Time now) {
  RK_CHECK(next_due() <= now);
  now_ = now;
  const ObjectId target = due_.extract(due_.begin()).value().second;
  Bag& bag = bags_.at(target);
  RK_CHECK(!bag.letters.empty() && bag.in_flight == 0);
  if (!recipients_.Has(target)) return Dispatch(target, bag, now);
  const proto::Letter letter = Pop(target, bag);
  bag.doubt = {};
  bag.search.OnFound();
  Reschedule(target, bag, now);
  recipients_.Deliver(target, letter);
}

void LetterDesk::Dispatch(ObjectId target, Bag& bag, Time now) {
  const DungeonId where = directory_.WhereToLook(target);
  if (where == kParked) return OnOutOfReach(target, bag, where);
  if (where == here_) {
    const bool is_gone = recipients_.WhereIs(target) == Whereabouts::kGone;
    return is_gone ? GiveUp(target, bag, is_gone) : Miss(target, bag, now);
  }
  const size_t count = std::min(bag.letters.size(), limits::kMaxLettersPerBatch);
  proto::Delivery delivery;
  Aim(delivery.mutable_letters(), target)
      .mutable_letters()
      ->Add(bag.letters.begin(), bag.letters.begin() + count);

  const absl::Status sent = post_.Send(where, Serialized(delivery));
  if (sent.ok()) {
    bag.in_flight = count;
    bag.doubt = {};
    changed_.try_emplace(target);
  } else if (absl::IsUnavailable(sent)) {
    due_.emplace(now + Milliseconds(limits::kJournalFullRetryMs), target);
  } else {
    OnOutOfReach(target, bag, where);
  }
}

// A letter that was written after the directory was read may be for a target that is back in play.
void LetterDesk::OnOutOfReach(ObjectId target, Bag& bag, DungeonId where) {
  if (!bag.doubt.IsAbout(where)) bag.doubted = bag.letters.size();
  if (!bag.doubt.Confirms(directory_, target, where)) return Miss(target, bag, now_);
  GiveUp(target, bag, /*is_gone=*/false, bag.doubted);
}

void LetterDesk::OnBatch(DungeonId sender, const proto::LetterBatch& batch) {
  const ObjectId target = TargetOf(batch);
  int delivered = 0;
  for (; delivered < batch.letters_size() && recipients_.Has(target); ++delivered) {
    recipients_.Deliver(target, batch.letters(delivered));
  }
  proto::Delivery delivery;
  proto::LetterAnswer& answer = Aim(delivery.mutable_answer(), target);
  answer.set_delivered(delivered);
  answer.set_gone(recipients_.WhereIs(target) == Whereabouts::kGone);
  post_.SendOrQueue(sender, Serialized(delivery));
}

void LetterDesk::OnAnswer(const proto::LetterAnswer& answer, Time now) {
  const ObjectId target = TargetOf(answer);
  const auto found = bags_.find(target);
  RK_CHECK(found != bags_.end() && answer.delivered() <= found->second.in_flight);
  Bag& bag = found->second;
  bag.in_flight = 0;
  for (uint32_t i = 0; i < answer.delivered(); ++i) Pop(target, bag);
  changed_.try_emplace(target);
  if (answer.gone() && !bag.letters.empty()) return GiveUp(target, bag, /*is_gone=*/true);
  if (answer.delivered() == 0) return Miss(target, bag, now);
  bag.search.OnFound();
  Reschedule(target, bag, now);
}

proto::Letter LetterDesk::Pop(ObjectId target, Bag& bag) {
  RK_CHECK(!bag.letters.empty() && bag.saved <= bag.letters.size());
  if (bag.saved > 0) {
    --bag.saved;
    ++changed_[target];
  }
  proto::Letter letter = std::move(bag.letters.front());
  bag.letters.pop_front();
  RK_CHECK(SizeOf(letter) <= waiting_bytes_);
  waiting_bytes_ -= SizeOf(letter);
  return letter;
}

void LetterDesk::Miss(ObjectId target, Bag& bag, Time now) {
  directory_.Refresh(target);
  const std::optional<Duration> pause = bag.search.OnMiss();
  pause ? Reschedule(target, bag, now + *pause) : GiveUp(target, bag, /*is_gone=*/false);
}

void LetterDesk::GiveUp(ObjectId target, Bag& bag, bool is_gone, size_t count) {
  bag.doubt = {};
  bag.asleep = recipients_.WaitsFor(target, is_gone);
  bag.search.OnFound();
  if (!bag.asleep) Return(target, bag, count);
}

// A writer may have travelled since, so a letter comes back as a letter.
void LetterDesk::Return(ObjectId target, Bag& bag, size_t count) {
  std::vector<proto::Letter> letters;
  while (!bag.letters.empty() && letters.size() < count) letters.push_back(Pop(target, bag));
  Reschedule(target, bag, now_);
  proto::Delivery handed_on;
  for (proto::Letter& letter : letters) {
    if (letter.waits() && here_ != kRegistrar) {
      *Aim(handed_on.mutable_waiting_letters(), target).add_letters() = std::move(letter);
      continue;
    }
    if (letter.returned()) {
      recipients_.Drop(target, letter);
      continue;
    }
    const ObjectId writer{letter.sender_high(), letter.sender_low()};
    letter.set_sender_high(target.high);
    letter.set_sender_low(target.low);
    letter.set_returned(true);
    // Whoever asks always hears back.
    if (letter.kind() == proto::Letter::QUESTION) letter.set_waits(true);
    Write(writer, std::move(letter));
  }
  if (handed_on.has_waiting_letters()) post_.SendOrQueue(kRegistrar, Serialized(handed_on));
}

// Destroys the bag if it is empty.
void LetterDesk::Reschedule(ObjectId target, const Bag& bag, Time when) {
  RK_CHECK(bag.in_flight == 0);
  changed_.try_emplace(target);
  if (bag.letters.empty()) {
    bags_.erase(target);
  } else {
    due_.emplace(when, target);
  }
}

void LetterDesk::Cut(proto::PostCommit& commit) {
  for (const auto& [target, settled] : std::exchange(changed_, {})) {
    const auto found = bags_.find(target);
    if (found == bags_.end() && settled == 0) continue;
    proto::Mailbag& entry = Aim(commit.add_mailbags(), target);
    entry.set_settled(settled);
    if (found == bags_.end()) continue;
    Bag& bag = found->second;
    entry.mutable_letters()->Add(bag.letters.begin() + bag.saved, bag.letters.end());
    bag.saved = bag.letters.size();
    entry.set_in_flight(bag.in_flight);
    entry.set_misses(bag.search.misses());
  }
}

absl::Status FoldMailbags(proto::PostCommit& commit) {
  std::map<ObjectId, proto::Mailbag> bags;
  for (const proto::Mailbag& change : commit.mailbags()) {
    proto::Mailbag& bag = bags[TargetOf(change)];
    const uint64_t settled = uint64_t{bag.settled()} + change.settled();
    if (settled > static_cast<uint64_t>(bag.letters_size())) {
      return Damaged("it has settled letters that it never wrote");
    }
    bag.MergeFrom(change);
    bag.set_settled(settled);
  }
  commit.clear_mailbags();
  for (auto& [target, bag] : bags) {
    bag.mutable_letters()->DeleteSubrange(0, static_cast<int>(bag.settled()));
    bag.clear_settled();
    if (!bag.letters().empty()) *commit.add_mailbags() = std::move(bag);
  }
  return absl::OkStatus();
}

}  // namespace realmkeep

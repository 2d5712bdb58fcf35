// What a link's owner sees of it, and can have it do.

#include <algorithm>

#include "base/log.h"
#include "base/phrasebook.h"
#include "base/status.h"
#include "realm/link/identity.h"
#include "realm/link/link.h"

namespace realmkeep::links {

proto::admin::LinkReply Link::Describe() const {
  proto::admin::LinkReply reply;
  reply.set_name(name());
  reply.set_key(Hex(key_));
  std::tie(*reply.mutable_state(), *reply.mutable_reason()) = StateAndReason();
  reply.set_escrow(escrow_.size());
  reply.set_sent(record_.sent());
  reply.set_received(record_.received());
  reply.set_visitors(std::ranges::count_if(roll_.visitors(), [this](ObjectId visitor) {
    return desk_.directory().EntryOf(visitor) != DungeonId::kNone;
  }));
  reply.set_abroad(roll_.abroad().size());
  reply.set_last_trouble(last_trouble_);
  return reply;
}

std::pair<std::string, std::string> Link::StateAndReason() const {
  if (record_.is_written_off()) return {"written off", "its owner has given it up"};
  if (!is_listed())
    return {"unlisted", "realm.toml has no link with this key; put it back, or write it off"};
  const bool is_empty_here = escrow_.empty() && roll_.visitors().empty();
  if (record_.is_closed() && is_empty_here && is_idle() && !(session_ && session_->needs_consent)) {
    return {"closed", fmt::format("`realmctl open-link {}` opens it again", name())};
  }
  if (!session_) {
    if (!why_down_.empty()) return {"down", why_down_};
    return {"down", terms_->url().empty() ? "it has no url, and the other realm has not called"
                                          : "calling " + terms_->url()};
  }

  const absl::Status& hindrance = session_->hindrance;
  if (session_->needs_consent) {
    const proto::LedgerEntry* const last = ledger_.Find(ledger_.last());
    const bool has_gap =
        session_->page->horizon_ms() > (last != nullptr ? last->verdict().decided_ms() : 0);
    return {"restored",
            fmt::format("this realm has forgotten up to {} of the other's verdicts, so it was "
                        "restored from a backup; `realmctl replay-link {}` applies them again{}",
                        CountUnread(), name(),
                        has_gap ? ", but the backup is older than the other's ledger, so some are "
                                  "beyond repair"
                                : "")};
  }
  if (!session_->is_read_through) {
    if (record_.consent() == 0 && !record_.has_replaying())
      return {"agreeing", "the two are comparing their ledgers"};
    return {"replaying", hindrance.ok() ? fmt::format("verdicts to go: {}", CountUnread())
                                        : std::string(MessageOf(hindrance))};
  }
  if (const Link* const unchecked = FirstUnchecked()) {
    return {"waiting", fmt::format("this realm was restored, and has yet to agree with {}; "
                                   "`realmctl open-link {}` goes on without that",
                                   unchecked->name(), name())};
  }
  if (!session_->theirs.agrees()) {
    if (!session_->theirs.is_restored())
      return {"agreeing", "the other realm is checking its ledgers"};
    return {"waiting",
            "the other realm was restored, and its owner has yet to agree to the replay"};
  }
  if (!is_closing()) return {"open", ""};
  if (is_empty_here && is_idle()) return {"closed", "the other realm's owner has closed it"};
  if (!hindrance.ok()) return {"closing", std::string(MessageOf(hindrance))};
  if (is_empty_here) return {"closing", "the other realm has visitors to send home"};
  if (!session_->has_begun_closing || !deportees_.empty() || !escrow_.empty())
    return {"closing", "visitors are going home"};
  return {"closing", fmt::format("some visitors could not go home; `realmctl close-link {}` tries "
                                 "again",
                                 name())};
}

absl::Status Link::Obey(proto::admin::LinkRequest::Change change) {
  using Request = proto::admin::LinkRequest;
  switch (change) {
    case Request::REPLAY:
      if (!session_ || !session_->needs_consent)
        return Refused("{} has nothing to replay, as it is {}", name(), StateAndReason().first);
      // What the peer may do under it ends with what the owner was shown.
      record_.set_consent(CountUnread());
      session_->needs_consent = false;
      for (auto& [key, link] : all_) {
        // An open one shows that no boot knew of this restore.
        if (link.is_open()) link.HangUp("the realm has been restored, and reads the ledger anew");
        if (!link.session_ || !link.session_->is_read_through) link.OnRestored();
      }
      break;
    case Request::CLOSE:
      if (record_.is_written_off()) return Refused("{} is written off", name());
      record_.set_is_closed(true);
      if (session_) session_->has_begun_closing = false;
      break;
    case Request::OPEN:
      if (!is_listed()) return Refused("realm.toml has no link with the key of {}", name());
      if (session_ && !record_.is_closed() &&
          (session_->needs_consent || session_->theirs.is_closed())) {
        const auto [state, reason] = StateAndReason();
        return Refused("this cannot open {}, which is {}: {}", name(), state, reason);
      }
      if (record_.is_written_off()) why_down_.clear();
      if (!record_.is_closed() && !record_.is_written_off() && session_ &&
          session_->is_read_through) {
        for (auto& [key, link] : all_) {
          link.record_.clear_is_unchecked();
          link.Save();
        }
      }
      record_.clear_is_closed();
      record_.clear_is_vacated();
      record_.clear_is_written_off();
      deportees_.clear();
      break;
    case Request::WRITE_OFF:
      return WriteOff();
    default:
      return Invalid("that is no change to a link");
  }
  Save();
  return absl::OkStatus();
}

// One that had been wound up has nothing abroad, and its realm may never call again.
void Link::OnRestored() {
  if (record_.is_written_off() || (record_.is_closed() && is_idle())) return;
  record_.set_is_unchecked(true);
  Save();
}

absl::Status Link::WriteOff() {
  HangUp("its owner has written this link off");
  Log(Severity::kWarning, "link {}: written off, with {} in escrow and {} abroad", name(),
      escrow_.size(), roll_.abroad().size());
  record_.set_is_written_off(true);
  Save();
  while (!escrow_.empty()) {
    Ruling ruling;
    ruling.set_ticket(escrow_.front().ticket);
    ruling.set_decided_ms(desk_.now_ms());
    ruling.set_refusal(phrases().Text("link.written_off", {{"realm", name()}}));
    RK_RETURN_IF_ERROR(Settle(ruling));
  }
  std::vector<ObjectId> gone;
  while (!roll_.abroad().empty()) {
    const ObjectId id = roll_.abroad().begin()->first;
    roll_.StrikeNative(id);
    if (OtherHostOf(id) == nullptr) gone.push_back(id);
  }
  deportees_.clear();
  passes_.clear();
  last_trouble_.clear();
  record_.clear_is_unchecked();
  record_.clear_consent();
  record_.clear_replaying();
  Save();
  CommitWithout(gone);
  return absl::OkStatus();
}

}  // namespace realmkeep::links

#include "dungeon/kit/party.h"

#include <chrono>
#include <optional>
#include <string>

#include "dungeon/kit/common.h"
#include "dungeon/kit/member_list.h"
#include "dungeon/kit/utterance.h"
#include "proto/serialized.h"

namespace realmkeep::kit {

namespace {

using Note = proto::PartyLetter;

constexpr std::string_view kPartyTopic = "kit.party";

// Why a leader turns a guest away, as a letter gives it.
constexpr const char* kLapsed = "the invitation has lapsed";
constexpr const char* kFull = "the party is full";
// And why a guest turns a leader away.
constexpr const char* kDeclined = "declined";

constexpr Duration kCheckInPeriod = std::chrono::seconds(30);

std::optional<Note> ReadNote(std::string_view topic, std::string_view body) {
  Note note;
  if (topic != kPartyTopic || !note.ParseFromArray(body.data(), body.size())) return std::nullopt;
  return note;
}

// These two serve lists that forget their oldest entry when they are full.
template <class Entry>
Entry& Append(google::protobuf::RepeatedPtrField<Entry>& list) {
  if (list.size() >= int{limits::kMaxPartyMembers}) list.erase(list.begin());
  return *list.Add();
}

void EraseIf(auto& list, const auto& matches) {
  list.erase(std::remove_if(list.begin(), list.end(), matches), list.end());
}

// One object's side of the protocol, for the length of one verb or handler.
//
// Letters about the roster may fail to be sent, or come back. Nothing retries them: the next
// check-in shows up any difference, and the older copy gives way.
class Delegate {
 public:
  explicit Delegate(const Party::Self& self)
      : self_(self), object_(self.object()), id_(object_.id().ToString()) {}

  MemberList roster() const { return MemberList(*self_); }
  bool in_party() const { return !self_->id().empty(); }
  bool leads() const { return in_party() && roster().leader() == id_; }

  void Found() const {
    self_.Edit().set_founded(self_->founded() + 1);
    Store(MemberList(fmt::format("{}-{}", id_, self_->founded()), {id_, NameOf(object_)}));
  }

  absl::Status Invite(const std::string& guest) const {
    if (!leads()) return Refusal(object_, "kit.party.not_leader");
    if (roster().IsMember(guest)) return Refusal(object_, "kit.party.already_member");
    if (roster().IsFull()) return Refusal(object_, "kit.party.full");
    RK_RETURN_IF_ERROR(Write(guest, Brief(Note::INVITE, self_->id())));
    if (!Contains(self_->invited(), guest)) Append(*self_.Edit().mutable_invited()) = guest;
    return absl::OkStatus();
  }

  absl::Status Join(ObjectId inviter) const {
    RK_ASSIGN_OR_RETURN(const auto invitation, InvitationFrom(inviter));
    RK_RETURN_IF_ERROR(Write(invitation.from().id(), Brief(Note::JOIN, invitation.party())));
    self_.Edit().set_joining(invitation.party());
    ForgetInvitation(invitation.from().id());
    return absl::OkStatus();
  }

  absl::Status Decline(ObjectId inviter) const {
    RK_ASSIGN_OR_RETURN(const auto invitation, InvitationFrom(inviter));
    Post(invitation.from().id(), Brief(Note::REFUSE, invitation.party(), kDeclined));
    ForgetInvitation(invitation.from().id());
    Tell("invitation.you_decline", {{"name", invitation.from().name()}});
    return absl::OkStatus();
  }

  void Leave() const {
    SayFarewell();
    Store({});
  }

  absl::Status Talk(const std::string& words) const {
    const MemberList now = roster();
    const Note note = Brief(Note::TALK, now.party(), words);
    for (const auto& member : now.members()) RK_RETURN_IF_ERROR(Write(member.id, note));
    return absl::OkStatus();
  }

  void CheckIn() const {
    if (leads()) {
      Circulate(roster());
    } else if (in_party()) {
      Post(roster().leader(), Full(Note::CHECK_IN, roster()));
    }
  }

  void Receive(ObjectId sender, const Note& note) const {
    const std::string from = sender.ToString();
    const bool ours = in_party() && note.roster().id() == self_->id();
    switch (note.kind()) {
      case Note::INVITE:
        return OnInvite(sender, note);
      case Note::JOIN:
        return OnJoin(from, note);
      case Note::REFUSE:
        if (note.text() == kDeclined) return OnDeclined(from, note);
        return OnRefusal(note.roster().id(),
                         note.text() == kFull ? "kit.party.join_full" : "kit.party.join_lapsed");
      case Note::ROSTER:
      case Note::CHECK_IN:
        return ours ? OnOurRoster(from, note) : OnForeignRoster(from, note);
      case Note::STRANGER:
        if (ours) TryNextInLine(from, MemberList(note.roster()));
        return;
      case Note::LEAVE:
        if (ours) OnLeave(from);
        return;
      case Note::TALK:
        if (ours) OnTalk(sender, note);
        return;
      case Note::UNKNOWN:
        return;
    }
  }

  void TakeBack(const std::string& target, const Note& note) const {
    if (note.kind() == Note::INVITE) return Tell("kit.party.invitation_lost");
    if (note.kind() == Note::JOIN) return OnRefusal(note.roster().id(), "kit.party.join_away");
    if (!in_party() || note.roster().id() != self_->id()) return;
    MemberList next = roster();
    if (leads() && target != id_ && next.IsMember(target)) {
      next.MarkAbsent(target);
      Publish(next);
    } else if (note.kind() == Note::CHECK_IN) {
      TryNextInLine(target, MemberList(note.roster()));
    }
  }

 private:
  void Tell(std::string_view key, Phrasebook::Values values = {}) const {
    object_.Tell(PhrasesOf(object_).Text(key, values));
  }

  Note Brief(Note::Kind kind, const std::string& party, const std::string& text = "") const {
    Note note;
    note.set_kind(kind);
    note.mutable_roster()->set_id(party);
    note.set_sender_name(NameOf(object_));
    note.set_text(text);
    return note;
  }

  Note Full(Note::Kind kind, const MemberList& roster) const {
    Note note = Brief(kind, roster.party());
    roster.WriteTo(*note.mutable_roster());
    return note;
  }

  absl::Status Write(const std::string& to, const Note& note) const {
    return object_.SendLetter(ObjectId::Parse(to).value_or(ObjectId()), kPartyTopic,
                              Serialized(note));
  }

  void Post(const std::string& to, const Note& note) const { Write(to, note).IgnoreError(); }

  // To the absent too: one of them may be back, and leading what it thinks is left of the party.
  void Circulate(const MemberList& roster) const {
    const Note note = Full(Note::ROSTER, roster);
    for (const auto& member : roster.members()) {
      if (member.id != id_) Post(member.id, note);
    }
    for (const auto& member : roster.absent()) Post(member.id, note);
  }

  void Publish(const MemberList& next) const {
    Circulate(next);
    Store(next);
  }

  void Store(const MemberList& next) const {
    const std::string previous = self_->id();
    if (next.party() == previous) {
      const MemberList last = roster();
      TellOfThoseMissing(next, last, "kit.party.joins");
      TellOfThoseMissing(last, next, "kit.party.leaves");
    }
    next.WriteTo(self_.Edit());
    if (next.party() != previous) {
      self_.Edit().clear_invited();
      if (next.party().empty()) {
        self_.StopTimer();
        Tell("kit.party.you_leave");
      } else {
        // Downtime counts, so that a member checks in as soon as its dungeon starts again.
        self_.StartTimer({}, {kCheckInPeriod, kCheckInPeriod, /*counts_downtime=*/true});
        Tell(leads() ? "kit.party.you_start" : "kit.party.you_join");
      }
    }
    object_.Send(PartyChanged{object_, next.party(), previous});
  }

  // Those whom `one` lists, present or absent, and `other` does not.
  void TellOfThoseMissing(const MemberList& one, const MemberList& other,
                          std::string_view key) const {
    for (const auto* list : {&one.members(), &one.absent()}) {
      for (const auto& member : *list) {
        if (!other.IsMember(member.id) && !other.IsAbsent(member.id))
          Tell(key, {{"name", member.name}});
      }
    }
  }

  void SayFarewell() const {
    MemberList rest = roster();
    if (leads()) {
      rest.Drop(id_);
      // With no heir, the absent settle it among themselves when they are back.
      if (!rest.members().empty()) Circulate(rest);
    } else if (in_party()) {
      Post(rest.leader(), Brief(Note::LEAVE, rest.party()));
    }
  }

  absl::StatusOr<proto::Party::Invitation> InvitationFrom(ObjectId inviter) const {
    const auto& all = self_->invitations();
    const auto chosen = std::find_if(all.rbegin(), all.rend(), [&](const auto& invitation) {
      return !inviter || invitation.from().id() == inviter.ToString();
    });
    if (chosen == all.rend()) return Refusal(object_, "kit.party.not_invited");
    return *chosen;
  }

  void ForgetGuest(const std::string& guest) const {
    EraseIf(*self_.Edit().mutable_invited(), [&](const std::string& id) { return id == guest; });
  }

  void ForgetInvitation(const std::string& inviter) const {
    EraseIf(*self_.Edit().mutable_invitations(),
            [&](const auto& invitation) { return invitation.from().id() == inviter; });
  }

  void OnInvite(ObjectId inviter, const Note& note) const {
    if (IsIgnoring(object_, inviter)) return;
    ForgetInvitation(inviter.ToString());
    proto::Party::Invitation& invitation = Append(*self_.Edit().mutable_invitations());
    invitation.set_party(note.roster().id());
    invitation.mutable_from()->set_id(inviter.ToString());
    invitation.mutable_from()->set_name(note.sender_name());
    Tell("kit.party.invites", {{"name", Byline(object_, inviter, note.sender_name())}});
    object_.Send(PartyInvited{object_, inviter, note.sender_name()});
  }

  void OnJoin(const std::string& guest, const Note& note) const {
    const std::string& party = note.roster().id();
    if (!leads() || party != self_->id() || !Contains(self_->invited(), guest)) {
      return Post(guest, Brief(Note::REFUSE, party, kLapsed));
    }
    ForgetGuest(guest);
    MemberList next = roster();
    if (next.IsFull()) return Post(guest, Brief(Note::REFUSE, party, kFull));
    next.Admit({guest, note.sender_name()});
    Publish(next);
  }

  void OnDeclined(const std::string& guest, const Note& note) const {
    if (note.roster().id() != self_->id() || !Contains(self_->invited(), guest)) return;
    ForgetGuest(guest);
    Tell("invitation.declined", {{"name", note.sender_name()}});
  }

  void OnRefusal(const std::string& party, std::string_view key) const {
    if (self_->joining() == party) self_.Edit().clear_joining();
    TellSentence(object_, PhrasesOf(object_).Text(key));
  }

  void OnForeignRoster(const std::string& from, const Note& note) const {
    const MemberList theirs(note.roster());
    const bool asked = !theirs.party().empty() && theirs.party() == self_->joining();
    if (asked && theirs.IsMember(id_)) {
      self_.Edit().clear_joining();
      SayFarewell();
      Store(theirs);
    } else if (asked && theirs.IsAbsent(id_)) {
      // It was admitted, but was away when the news came.
      Post(theirs.leader(), Full(Note::CHECK_IN, theirs));
    } else if (note.kind() == Note::CHECK_IN) {
      Post(from, Full(Note::STRANGER, theirs));
    } else {
      Post(from, Brief(Note::LEAVE, theirs.party()));
    }
  }

  void OnOurRoster(const std::string& from, const Note& note) const {
    const MemberList theirs(note.roster());
    MemberList ours = roster();
    const std::strong_ordering age = theirs.CompareAge(ours);
    if (age > 0) return Adopt(theirs);
    const bool checks_in = note.kind() == Note::CHECK_IN;
    if (checks_in && leads() && ours.IsAbsent(from) && !ours.IsFull()) {
      ours.Admit({from, note.sender_name()});
      Publish(ours);
    } else if (age < 0) {
      Post(from, Full(Note::ROSTER, ours));
    } else if (checks_in && !leads()) {
      // The sender could not reach the leader, so it may be time to take over.
      CheckIn();
    }
  }

  void Adopt(const MemberList& newer) const {
    if (newer.IsMember(id_)) return Store(newer);
    if (!newer.IsAbsent(id_)) return Store({});
    Post(newer.leader(), Full(Note::CHECK_IN, newer));
    Store(newer);
  }

  // A check-in with the roster `sent` has failed for all in line as far as `missed`.
  void TryNextInLine(const std::string& missed, const MemberList& sent) const {
    MemberList ours = roster();
    if (sent != ours || leads()) return;
    const std::string next = ours.After(missed);
    if (!next.empty() && next != id_) return Post(next, Full(Note::CHECK_IN, ours));
    ours.TakeOver({id_, NameOf(object_)});
    Publish(ours);
  }

  void OnLeave(const std::string& member) const {
    MemberList next = roster();
    if (!leads() || member == id_ || !(next.IsMember(member) || next.IsAbsent(member))) return;
    next.Drop(member);
    Publish(next);
  }

  void OnTalk(ObjectId sender, const Note& note) const {
    if (IsIgnoring(object_, sender)) return;
    const std::string byline = Byline(object_, sender, note.sender_name());
    TellSpeech(object_, Channel::kParty, sender,
               PhrasesOf(object_).Text("kit.speech.tells_party", {{"name", byline}}), note.text());
    object_.Send(PartySaid{object_, sender, note.sender_name(), note.text()});
  }

  Party::Self self_;
  GameObject object_;
  std::string id_;
};

absl::StatusOr<Delegate> DelegateFor(GameObject object) {
  if (!object) return Gone(object);
  const auto party = object.Get<Party>();
  if (!party) return Refusal(object, "kit.party.barred");
  return Delegate(party);
}

}  // namespace

absl::Status Party::Validate(const State& state) {
  if (state.ByteSizeLong() == 0) return absl::OkStatus();
  return Invalid("the fields of Party are not to be written; invite, join and leave instead");
}

// It needs only its own cell, but a range that others use too costs a dungeon nothing more.
void Party::Subscribe(Subscriptions& on) { on.Hear<&OnArrived>(limits::kMaxNoticeCells); }

void Party::OnRemoved(Self self) {
  if (const Delegate delegate(self); delegate.in_party()) delegate.Leave();
}

void Party::OnTimer(Self self, const TimerFired& /*timer*/) { Delegate(self).CheckIn(); }

void Party::OnArrived(Self self, const Arrived& arrival) {
  if (arrival.traveller == self.object()) Delegate(self).CheckIn();
}

void Party::OnLetter(Self self, const Letter& letter) {
  if (const auto note = ReadNote(letter.topic, letter.body))
    Delegate(self).Receive(letter.sender, *note);
}

void Party::OnUndeliverable(Self self, const Undeliverable& letter) {
  if (const auto note = ReadNote(letter.topic, letter.body)) {
    Delegate(self).TakeBack(letter.target.ToString(), *note);
  }
}

absl::Status FoundParty(GameObject founder) {
  RK_ASSIGN_OR_RETURN(const Delegate delegate, DelegateFor(founder));
  if (delegate.in_party()) return Refusal(founder, "kit.party.in_one");
  delegate.Found();
  return absl::OkStatus();
}

absl::Status InviteToParty(GameObject leader, ObjectId guest) {
  RK_ASSIGN_OR_RETURN(const Delegate delegate, DelegateFor(leader));
  if (guest == leader.id()) return Refusal(leader, "kit.party.invite_self");
  Savepoint savepoint(leader.dungeon());
  if (!delegate.in_party()) delegate.Found();
  RK_RETURN_IF_ERROR(delegate.Invite(guest.ToString()));
  savepoint.Keep();
  return absl::OkStatus();
}

absl::Status JoinParty(GameObject guest, ObjectId inviter) {
  RK_ASSIGN_OR_RETURN(const Delegate delegate, DelegateFor(guest));
  return delegate.Join(inviter);
}

absl::Status DeclineParty(GameObject guest, ObjectId inviter) {
  RK_ASSIGN_OR_RETURN(const Delegate delegate, DelegateFor(guest));
  return delegate.Decline(inviter);
}

absl::Status LeaveParty(GameObject member) {
  RK_ASSIGN_OR_RETURN(const Delegate delegate, DelegateFor(member));
  if (!delegate.in_party()) return Refusal(member, "kit.party.in_none");
  delegate.Leave();
  return absl::OkStatus();
}

absl::Status SayToParty(GameObject member, std::string_view text) {
  RK_ASSIGN_OR_RETURN(const Delegate before, DelegateFor(member));
  if (!before.in_party()) return Refusal(member, "kit.party.in_none");
  RK_ASSIGN_OR_RETURN(const std::string words,
                      Admit({member, text, Speaking::kParty, before.roster().party()}));
  // A handler may have taken the property away.
  RK_ASSIGN_OR_RETURN(const Delegate delegate, DelegateFor(member));
  Savepoint savepoint(member.dungeon());
  RK_RETURN_IF_ERROR(delegate.Talk(words));
  savepoint.Keep();
  return absl::OkStatus();
}

}  // namespace realmkeep::kit

#pragma once

#include <deque>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "base/pace.h"
#include "realm/link/ledger.h"
#include "realm/link/roll.h"
#include "realm/link/wharf.h"

namespace realmkeep::links {

using Frame = proto::link::Frame;
using Ruling = proto::link::Verdict;

// This realm's end of its link to one other, which it knows by its key. docs/link-protocol.md has
// the rules.
//
// No frame leaves before all that it speaks of is durable. Frames of one connection arrive in
// order or not at all, and a new connection voids the last. So all that a crash or a broken line
// can leave unsettled is a verdict that one side lacks, and each connection begins by reading
// those.
class Link {
 public:
  // By key.
  using All = std::map<std::string, Link>;

  Link(const Desk& desk, Wharf& wharf, All& all, std::string key);

  // For boot.
  absl::Status Load(const proto::Record& record);
  absl::Status FinishLoading();
  void LoadEscrow(ObjectId root, const proto::Crossing& crossing);

  // Null if realm.toml does not have it.
  void SetTerms(std::shared_ptr<const Terms> terms);
  bool is_listed() const { return terms_ != nullptr; }
  bool is_open() const;
  const std::string& name() const { return record_.name(); }
  const Roll& roll() const { return roll_; }
  // Nothing unless it is in escrow. Since when is known only for what has set out since the boot.
  std::optional<Time> InEscrowSince(ObjectId root) const;
  bool HasInEscrow(ObjectId root) const { return InEscrowSince(root).has_value(); }
  // Whether nothing is left that an owner would have to decide about.
  bool is_idle() const {
    return escrow_.empty() && (roll_.abroad().empty() || record_.is_vacated());
  }

  // Does all that is due. The rest of these do no more than they must at once.
  void Work();

  // The connection, in link.cc. `is_first` is true for one of the two realms.
  std::optional<proto::LinkAnswer::Call> TakeCall(bool is_first);
  absl::Status OnConnected(const proto::LinkPetition::Connection& connection);
  bool HasLine(uint64_t line) const { return session_ && session_->line == line; }
  uint64_t last_line() const { return whereabouts_.line(); }
  const std::string& why_down() const { return why_down_; }
  void Hear(const proto::LinkPetition::Traffic& traffic);
  void Collect(OnResult collector);
  void OnEnded(const proto::LinkPetition::Ending& ending);

  // In departures.cc. A traveller that is not taken into escrow goes back.
  void Export(Parked parked);
  // A visitor. If it `takes_all` that it carries and is refused, it leaves the rest behind.
  void SendHome(ObjectId visitor, bool takes_all);

  // In guests.cc. The first two are for a character of this realm that is abroad.
  absl::Status AskForPass(ObjectId character, const OnResult& on_result);
  absl::Status Summon(ObjectId character);
  // Why a player cannot get to a character while the link is shut, in the words of that phrase. The
  // lobby tries again only if the link is about to open.
  absl::Status Unreachable(std::string_view phrase) const;
  std::optional<proto::LinkAnswer::Guest> Redeem(const std::string& secret);
  proto::LinkAnswer DirectionsWith(const std::string& pass) const;

  // What its owner sees and decides, in orders.cc.
  proto::admin::LinkReply Describe() const;
  absl::Status Obey(proto::admin::LinkRequest::Change change);
  void OnRestored();

 private:
  // An offer of this realm's that has no verdict yet.
  struct Escrow {
    std::string ticket;
    // Nil for an obituary.
    ObjectId root;
    Time since;
    // On the present connection.
    bool is_offered = false;
  };

  struct Offered {
    proto::link::Offer offer;
    Manifest manifest;
  };

  struct Inquiry {
    ObjectId character;
    OnResult on_result;
    Time until;
  };

  struct Pass {
    std::string digest;
    Time until;
  };

  // All that ends with a connection.
  struct Session {
    uint64_t line = 0;
    Time heard_at;
    Time spoke_at;
    std::vector<std::string> outbox;
    // Null while the gateway is busy with the last frames.
    OnResult collector;
    proto::link::Standing theirs;
    std::optional<proto::link::Standing> told;

    // The other's ledger: the part that is being read, and how far.
    std::optional<proto::link::Page> page;
    int next_entry = 0;
    int next_thing = 0;
    bool is_read_through = false;
    bool needs_consent = false;
    // What holds up the replay, or the sending home of visitors.
    absl::Status hindrance;
    bool is_writing_page = false;

    // The other's offers, of which the first may be under inspection.
    std::deque<Offered> offers;
    bool is_inspecting = false;
    std::vector<Inquiry> inquiries;
    bool has_begun_closing = false;
  };

  // In link.cc.
  bool is_closing() const {
    return record_.is_closed() || (session_ && session_->theirs.is_closed());
  }
  const Phrasebook& phrases() const { return desk_.catalog->phrases(); }
  // A failure is a breach of the protocol.
  absl::Status Hear(const Frame& frame);
  absl::Status OnStanding(const proto::link::Standing& standing);
  void TellStanding();
  void Say(const Frame& frame);
  void HangUp(const std::string& why);
  void PutOffNextCall();
  void Save();
  void NoteTrouble(std::string what) { last_trouble_ = std::move(what); }
  // Commits, and erases the directory's entries for objects that the realm no longer has.
  void CommitWithout(const std::vector<ObjectId>& gone);
  // Null unless that native is abroad with another realm.
  const Link* OtherHostOf(ObjectId id) const;

  // In departures.cc.
  absl::Status PutInEscrow(Parked& parked);
  void Offer();
  absl::Status OnRuling(const Ruling& ruling);
  absl::Status Settle(const Ruling& ruling);
  // Takes a traveller that has no verdict out of escrow, and sends it back.
  absl::Status Withdraw(ObjectId root, const absl::Status& why);
  // Notes that these have left. Returns those of them that are visitors.
  std::vector<ObjectId> NoteLeft(const proto::Blueprint& traveller,
                                 const std::vector<proto::RollEntry>& entries);
  void SendVisitorsHome();
  // False while it is not done.
  absl::StatusOr<bool> Deport(ObjectId visitor, bool takes_all);
  void TellOfLeavings(ObjectId guest, const std::set<std::string_view>& prototypes);
  void MournFor(ObjectId at_home);

  // In arrivals.cc.
  absl::Status OnOffer(const proto::link::Offer& offer);
  void Decide();
  // What the first offer would bring, which for an obituary is nothing.
  absl::StatusOr<proto::Blueprint> Examine(const Manifest& manifest);
  void Inspect(proto::Blueprint traveller);
  void Pronounce(absl::StatusOr<proto::Blueprint> traveller);
  // Takes in what a verdict has accepted, and commits.
  void Admit(const Manifest& manifest, proto::Blueprint traveller);

  // In agreement.cc.
  bool agrees() const;
  // Null unless a link has yet to be read through since a restore.
  const Link* FirstUnchecked() const;
  void Ask();
  absl::Status OnAsk(const proto::link::Ask& ask);
  absl::Status OnPage(const proto::link::Page& page);
  void ReadLedger();
  uint64_t CountUnread() const;
  // These three are false while they are not done.
  absl::StatusOr<bool> Learn(const proto::link::Page::Entry& entry);
  absl::StatusOr<bool> Replay();
  absl::StatusOr<bool> TakeOutOfPlay(const Manifest& manifest, int index, bool was_sent);
  proto::RollEntry EntryOfForgotten(ObjectId id, const Manifest& manifest, int index) const;

  // In guests.cc.
  absl::Status OnInquiry(ObjectId at_home);
  // For characters that are on the roll, though the other realm has no visitors. False for none.
  bool InquireAfterTheMissing();
  absl::Status OnPass(const proto::link::Pass& pass);
  bool IsBanned(const std::string& guest) const;
  proto::LinkAnswer::Guest GuestOf(ObjectId character) const;

  // In orders.cc.
  std::pair<std::string, std::string> StateAndReason() const;
  absl::Status WriteOff();

  const Desk& desk_;
  Wharf& wharf_;
  All& all_;
  const std::string key_;
  std::shared_ptr<const Terms> terms_;

  proto::LinkRecord record_;
  Ledger ledger_{desk_, key_};
  Roll roll_{desk_, key_};
  // The oldest first.
  std::vector<Escrow> escrow_;

  std::optional<Session> session_;
  // Of the latest connection.
  proto::LinkPetition::Connection whereabouts_;
  // Why there is no connection.
  std::string why_down_;
  std::string last_trouble_;
  Time next_call_;
  int failed_calls_ = 0;
  // Dungeons are told of it under this name; empty while it is shut.
  std::string open_as_;

  Pace decisions_ = Pace::PerSecond(1);
  // The visitors that are to go home, and whether each takes all that it carries.
  std::map<ObjectId, bool> deportees_;
  // By the guest's character.
  std::map<ObjectId, Pass> passes_;
};

}  // namespace realmkeep::links

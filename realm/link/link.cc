// A link's saved state and its connection.

#include "realm/link/link.h"

#include <algorithm>

#include "base/log.h"
#include "base/status.h"
#include "base/text.h"
#include "proto/fields.h"
#include "realm/control/depot.h"
#include "realm/link/identity.h"

namespace realmkeep::links {
namespace {

constexpr Milliseconds kSilence{limits::kMaxLinkSilenceMs};
constexpr Milliseconds kHeartbeat{2000};

template <class Message>
absl::StatusOr<Message> ValueOfRecord(const proto::Record& record) {
  Message message;
  if (!message.ParseFromString(record.value())) return Damaged("a record of a link is unreadable");
  return message;
}

}  // namespace

Link::Link(const Desk& desk, Wharf& wharf, All& all, std::string key)
    : desk_(desk), wharf_(wharf), all_(all), key_(std::move(key)) {}

absl::Status Link::Load(const proto::Record& record) {
  if (record.kind() == proto::Record::LINK) {
    RK_ASSIGN_OR_RETURN(record_, ValueOfRecord<proto::LinkRecord>(record));
    for (const proto::link::Offer& obituary : record_.obituaries())
      escrow_.push_back({obituary.ticket()});
  } else if (record.kind() == proto::Record::VERDICT) {
    RK_ASSIGN_OR_RETURN(proto::LedgerEntry entry, ValueOfRecord<proto::LedgerEntry>(record));
    ledger_.Load(std::move(entry));
  } else {
    RK_ASSIGN_OR_RETURN(proto::RollEntry entry, ValueOfRecord<proto::RollEntry>(record));
    roll_.Load(record.kind(), std::move(entry));
  }
  return absl::OkStatus();
}

absl::Status Link::FinishLoading() {
  // In a cluster, an earlier stay of the registrar on this node may have left it open.
  desk_.directory().SetLinkOpen(name(), false);
  return ledger_.Sort();
}

void Link::LoadEscrow(ObjectId root, const proto::Crossing& crossing) {
  proto::link::Offer offer;
  RK_CHECK(offer.ParseFromString(crossing.offer()));
  escrow_.push_back({offer.ticket(), root});
}

void Link::SetTerms(std::shared_ptr<const Terms> terms) {
  if (terms == terms_) return;
  terms_ = std::move(terms);
  if (terms_ == nullptr) return HangUp("the link has been taken out of realm.toml");
  decisions_ = Pace::PerSecond(terms_->per_second());
  next_call_ = {};
  if (terms_->name() == name()) return;
  record_.set_name(terms_->name());
  Save();
}

std::optional<Time> Link::InEscrowSince(ObjectId root) const {
  const auto held = std::ranges::find(escrow_, root, &Escrow::root);
  return root && held != escrow_.end() ? std::optional(held->since) : std::nullopt;
}

bool Link::is_open() const { return session_ && agrees() && session_->theirs.agrees(); }

void Link::Work() {
  if (session_ && desk_.now() > session_->heard_at + kSilence)
    HangUp(fmt::format("nothing has been heard for {} s", kSilence.count() / 1000));
  if (session_) ReadLedger();
  if (session_) TellStanding();
  if (is_open()) SendVisitorsHome();
  if (is_open()) Offer();
  if (is_open()) Decide();
  if (session_) TellStanding();
  if (session_ && session_->outbox.size() > limits::kMaxUnsentLinkFrames)
    HangUp("the other realm does not read");

  if (session_) {
    std::erase_if(session_->inquiries, [&](const Inquiry& inquiry) {
      if (inquiry.until < desk_.now()) inquiry.on_result(Missed());
      return inquiry.until < desk_.now();
    });
  }
  if (session_ && session_->collector && !session_->outbox.empty()) {
    proto::LinkAnswer answer;
    for (std::string& frame : std::exchange(session_->outbox, {}))
      answer.add_frames(std::move(frame));
    desk_.Answer(std::exchange(session_->collector, nullptr), answer);
  }

  const std::string open_as = is_open() ? name() : "";
  if (const std::string before = std::exchange(open_as_, open_as); before != open_as) {
    before.empty() ? Log(Severity::kInfo, "link {}: connected, and the ledgers agree", name())
                   : desk_.directory().SetLinkOpen(before, false);
  }
  if (!is_open()) return;
  // Each time, as another link may just have given up this name.
  desk_.directory().SetLinkOpen(name(), true);
  failed_calls_ = 0;
}

// If both realms call at once, each call may void the other. So one waits longer to try again.
std::optional<proto::LinkAnswer::Call> Link::TakeCall(bool is_first) {
  if (session_ || !is_listed() || terms_->url().empty() || record_.is_written_off())
    return std::nullopt;
  if (desk_.now() < next_call_ + (is_first ? Milliseconds(0) : Milliseconds(300)))
    return std::nullopt;
  next_call_ = desk_.now() + kSilence;
  proto::LinkAnswer::Call call;
  call.set_key(key_);
  call.set_url(terms_->url());
  return call;
}

absl::Status Link::OnConnected(const proto::LinkPetition::Connection& connection) {
  if (record_.is_written_off()) return Refused("its owner has written this link off");
  HangUp("a newer connection has come");
  whereabouts_ = connection;
  session_ = Session{.line = connection.line(), .heard_at = desk_.now()};
  Ask();
  return absl::OkStatus();
}

void Link::Hear(const proto::LinkPetition::Traffic& traffic) {
  session_->heard_at = desk_.now();
  for (const std::string& bytes : traffic.frames()) {
    Frame frame;
    const absl::Status heard =
        frame.ParseFromString(bytes) ? Hear(frame) : Invalid("a frame does not parse");
    if (!heard.ok()) {
      const std::string why = absl::IsInvalidArgument(heard)
                                  ? fmt::format("bad input: {}", MessageOf(heard))
                                  : std::string(MessageOf(heard));
      NoteTrouble(why);
      HangUp(why);
    }
    if (!session_) return;
  }
}

absl::Status Link::Hear(const Frame& frame) {
  switch (frame.kind_case()) {
    case Frame::KIND_NOT_SET:
      return absl::OkStatus();
    case Frame::kHello:
      return Invalid("a second hello has come");
    case Frame::kGoodbye:
      HangUp("the other realm says: " +
             Printable(frame.goodbye().substr(0, limits::kMaxReasonBytes)));
      return absl::OkStatus();
    case Frame::kAsk:
      return OnAsk(frame.ask());
    case Frame::kPage:
      return OnPage(frame.page());
    case Frame::kStanding:
      return OnStanding(frame.standing());
    default:
      break;
  }
  if (!is_open()) return Invalid("traffic has come before the ledgers agree");
  switch (frame.kind_case()) {
    case Frame::kOffer:
      return OnOffer(frame.offer());
    case Frame::kVerdict:
      return OnRuling(frame.verdict());
    case Frame::kInquiry:
      return OnInquiry(IdOf(frame.inquiry()));
    case Frame::kSummons:
      SendHome(VisitorId(key_, IdOf(frame.summons())), /*takes_all=*/true);
      return absl::OkStatus();
    default:
      return OnPass(frame.pass());
  }
}

// Each verdict has come ahead of the standing that names it as the last.
absl::Status Link::OnStanding(const proto::link::Standing& standing) {
  if (std::max(standing.last().size(), standing.known().size()) > kTicketBytes)
    return Invalid("a ticket must have {} bytes", kTicketBytes);
  session_->theirs = standing;
  if (!is_open()) return absl::OkStatus();
  const std::string before = Serialized(record_);
  if (ledger_.Find(standing.last()) != nullptr) record_.set_known(standing.last());
  const bool is_vacated = is_closing() && !standing.has_visitors() && !InquireAfterTheMissing();
  record_.set_is_vacated(is_vacated);
  const Milliseconds kept = std::chrono::days(terms_->ledger_days());
  record_.set_horizon_ms(std::max(record_.horizon_ms(),
                                  ledger_.Prune(standing.known(), desk_.now_ms() - kept.count())));
  if (Serialized(record_) != before) Save();
  return absl::OkStatus();
}

void Link::TellStanding() {
  Frame frame;
  proto::link::Standing& standing = *frame.mutable_standing();
  standing.set_agrees(agrees());
  standing.set_is_restored(session_->needs_consent);
  standing.set_is_closed(record_.is_closed());
  standing.set_has_visitors(!roll_.visitors().empty() || !escrow_.empty());
  standing.set_last(ledger_.last());
  standing.set_known(record_.known());
  const bool is_news = !session_->told || Serialized(*session_->told) != Serialized(standing);
  if (!is_news && desk_.now() < session_->spoke_at + kHeartbeat) return;
  session_->told = standing;
  session_->spoke_at = desk_.now();
  Say(frame);
}

void Link::Say(const Frame& frame) { session_->outbox.push_back(Serialized(frame)); }

void Link::Collect(OnResult collector) { session_->collector = std::move(collector); }

void Link::OnEnded(const proto::LinkPetition::Ending& ending) {
  const std::string why = Printable(ending.reason().substr(0, 2 * limits::kMaxReasonBytes));
  if (session_) return HasLine(ending.line()) ? HangUp(why) : void();
  // A line that this realm has hung up has nothing to add.
  if (ending.line() == whereabouts_.line()) return;
  if (std::exchange(why_down_, why) != why) Log(Severity::kInfo, "link {}: {}", name(), why);
  PutOffNextCall();
}

void Link::HangUp(const std::string& why) {
  if (!session_) return;
  const Session ended = *std::exchange(session_, std::nullopt);
  if (std::exchange(why_down_, why) != why || !open_as_.empty())
    Log(Severity::kInfo, "link {}: {}", name(), why);
  PutOffNextCall();
  for (Escrow& held : escrow_) held.is_offered = false;
  for (const Inquiry& inquiry : ended.inquiries) inquiry.on_result(Missed());
  // Otherwise the gateway is told when it next comes to collect.
  if (ended.collector) ended.collector(Refused("{}", why));
  desk_.Wake();
}

void Link::PutOffNextCall() {
  constexpr Milliseconds kStep{200};
  constexpr int kMostSteps = 10;
  failed_calls_ = std::min(failed_calls_ + 1, kMostSteps);
  next_call_ = desk_.now() + kStep * failed_calls_;
}

void Link::Save() { desk_.Write(proto::Record::LINK, Hex(key_), Serialized(record_)); }

void Link::CommitWithout(const std::vector<ObjectId>& gone) {
  for (const ObjectId id : gone) desk_.parts.directory->BeginErasing(id);
  desk_.commit();
  for (const ObjectId id : gone) {
    desk_.directory().Forget(id, kParked);
    desk_.depot.OnSent(id);
  }
}

const Link* Link::OtherHostOf(ObjectId id) const {
  for (const auto& [key, other] : all_) {
    if (&other != this && other.roll_.FindAbroad(id) != nullptr) return &other;
  }
  return nullptr;
}

}  // namespace realmkeep::links

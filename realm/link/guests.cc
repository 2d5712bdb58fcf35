// A link's part in getting players to their characters.
//
// Passes go one way. A realm vouches for its own players to the one that they visit, and that one
// gets no say in who logs in at home.

#include <absl/strings/ascii.h>

#include <algorithm>

#include "base/phrasebook.h"
#include "base/status.h"
#include "base/url.h"
#include "dungeon/objects/character.h"
#include "proto/fields.h"
#include "realm/link/identity.h"
#include "realm/link/link.h"

namespace realmkeep::links {
namespace {

// Too many to guess, and few enough to type.
constexpr size_t kPassBytes = 10;
constexpr size_t kMostPassLetters = 64;

}  // namespace

absl::Status Link::Unreachable(std::string_view phrase) const {
  const bool will_pass = session_ && !session_->needs_consent && !session_->theirs.is_restored() &&
                         FirstUnchecked() == nullptr;
  return phrases().Refusal(
      phrase, {{"realm", name()}},
      will_pass ? absl::StatusCode::kUnavailable : absl::StatusCode::kFailedPrecondition);
}

absl::Status Link::AskForPass(ObjectId character, const OnResult& on_result) {
  if (!is_open()) return Unreachable("link.player.unreachable");
  Frame frame;
  SetId(character, *frame.mutable_inquiry());
  Say(frame);
  session_->inquiries.push_back(
      {character, on_result, desk_.now() + Milliseconds(limits::kMaxLinkSilenceMs)});
  desk_.Wake();
  return absl::OkStatus();
}

absl::Status Link::Summon(ObjectId character) {
  if (!is_open()) return Refused("the character is in {}, and that link is not open", name());
  Frame frame;
  SetId(character, *frame.mutable_summons());
  Say(frame);
  // One that has been destroyed there cannot come.
  SetId(character, *frame.mutable_inquiry());
  Say(frame);
  desk_.Wake();
  return absl::OkStatus();
}

bool Link::InquireAfterTheMissing() {
  size_t count = 0;
  for (auto entry = roll_.abroad().lower_bound(ObjectId::Mint(kBirthplaceOfCharacters, 0, 0));
       entry != roll_.abroad().end() && count < limits::kMaxUnansweredOffers; ++entry) {
    if (!IsCharacter(entry->first)) continue;
    Frame frame;
    SetId(entry->first, *frame.mutable_inquiry());
    Say(frame);
    ++count;
  }
  return count > 0;
}

absl::Status Link::OnInquiry(ObjectId at_home) {
  if (!IsCharacter(at_home)) return Invalid("it asks for a pass for what is no character");
  const ObjectId character = VisitorId(key_, at_home);
  Frame frame;
  SetId(at_home, *frame.mutable_pass()->mutable_character());
  if (!roll_.IsHere(character)) {
    MournFor(at_home);
  } else if (roll_.visitors().contains(character) && !HasInEscrow(character) &&
             !deportees_.contains(character)) {
    if (IsBanned(GuestOf(character).name())) {
      SendHome(character, /*takes_all=*/true);
    } else {
      const std::string secret = Hex(RandomSecret(kPassBytes));
      passes_[character] = {DigestOf(secret), desk_.now() + Milliseconds(limits::kPassLifeMs)};
      frame.mutable_pass()->set_secret(secret);
    }
  }
  Say(frame);
  return absl::OkStatus();
}

absl::Status Link::OnPass(const proto::link::Pass& pass) {
  if (pass.secret().size() > kMostPassLetters ||
      !std::ranges::all_of(pass.secret(), absl::ascii_isalnum))
    return Invalid("a pass must be up to {} letters and digits", kMostPassLetters);
  std::erase_if(session_->inquiries, [&](const Inquiry& inquiry) {
    if (inquiry.character != IdOf(pass.character())) return false;
    pass.secret().empty() ? inquiry.on_result(Missed())
                          : inquiry.on_result(Desk::ResultOf(DirectionsWith(pass.secret())));
    return true;
  });
  return absl::OkStatus();
}

std::optional<proto::LinkAnswer::Guest> Link::Redeem(const std::string& secret) {
  std::erase_if(passes_, [&](const auto& entry) { return entry.second.until < desk_.now(); });
  const auto pass = std::ranges::find(passes_, DigestOf(secret),
                                      [](const auto& entry) { return entry.second.digest; });
  if (pass == passes_.end()) return std::nullopt;
  const ObjectId character = passes_.extract(pass).key();
  if (!is_listed() || !roll_.visitors().contains(character)) return std::nullopt;
  return GuestOf(character);
}

// The other realm names only its ports, so it cannot send players to a host of its choice.
proto::LinkAnswer Link::DirectionsWith(const std::string& pass) const {
  proto::LinkAnswer answer;
  proto::LinkAnswer::Directions& directions = *answer.mutable_directions();
  directions.set_realm(name());
  directions.set_pass(pass);
  if (!is_listed()) return answer;
  const proto::link::Hello& hello = whereabouts_.hello();
  std::optional<Url> page = Url::Parse(terms_->page().empty() ? terms_->url() : terms_->page());
  if (!page) {
    page = Url::Parse(fmt::format("{}://{}:{}", hello.has_tls() ? "https" : "http",
                                  whereabouts_.host(), hello.http_port()));
  }
  if (page) directions.set_page(page->ToString());
  const std::optional<Url> telnet = Url::Parse(
      fmt::format("http://{}:{}", page ? page->host : whereabouts_.host(), hello.telnet_port()));
  directions.set_telnet(!terms_->telnet().empty() ? terms_->telnet()
                        : telnet                  ? telnet->address()
                                                  : "");
  return answer;
}

bool Link::IsBanned(const std::string& guest) const {
  const std::optional<AccountEntry> account = desk_.directory().FindAccount(guest);
  return account && account->banned_until_ms > desk_.now_ms();
}

proto::LinkAnswer::Guest Link::GuestOf(ObjectId character) const {
  proto::LinkAnswer::Guest guest;
  const std::optional<AccountEntry> known = desk_.directory().AccountOf(character);
  guest.set_name(known ? known->name : GuestName(roll_.FindVisitor(character)->account(), *terms_));
  SetId(character, *guest.mutable_character());
  guest.set_home(key_);
  return guest;
}

}  // namespace realmkeep::links

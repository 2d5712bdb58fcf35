// A link's part in what leaves this realm: escrow, offers, and the sending home of visitors.

#include <fmt/format.h>

#include <algorithm>

#include "base/log.h"
#include "base/phrasebook.h"
#include "base/status.h"
#include "base/text.h"
#include "dungeon/objects/character.h"
#include "proto/fields.h"
#include "realm/link/identity.h"
#include "realm/link/link.h"
#include "realm/link/packing.h"

namespace realmkeep::links {
namespace {

bool HasStrangers(const proto::Blueprint& traveller, std::string_view home) {
  return std::any_of(traveller.objects().begin(), traveller.objects().end(),
                     [&](const proto::Object& object) { return !IsFrom(object, home); });
}

// The ids of the visitor's outermost holder from the same realm, and of all that is inside that.
std::set<ObjectId> CompanyOf(ObjectId visitor, const proto::Blueprint& whole,
                             std::string_view home) {
  const auto& objects = whole.objects();
  const auto is_it = [&](const proto::Object& object) { return IdOf(object) == visitor; };
  const proto::Object* top = &*std::find_if(objects.begin(), objects.end(), is_it);
  for (const proto::Object* inner = top; inner->has_parent();) {
    inner = &objects[static_cast<int>(inner->parent())];
    if (IsFrom(*inner, home)) top = inner;
  }
  std::set<ObjectId> company{IdOf(*top)};
  for (const proto::Object& object : objects) {
    if (object.has_parent() && company.contains(IdOf(objects[static_cast<int>(object.parent())])))
      company.insert(IdOf(object));
  }
  return company;
}

}  // namespace

void Link::Export(Parked parked) {
  const absl::Status taken = PutInEscrow(parked);
  if (taken.ok()) return desk_.parked.Keep(parked);
  if (is_open()) NoteTrouble(fmt::format("a traveller could not leave: {}", MessageOf(taken)));
  if (const ObjectId root = IdOf(parked.blueprint.objects(0));
      parked.blueprint.crossing().is_sent_home() && HasStrangers(parked.blueprint, key_)) {
    SendHome(root, /*takes_all=*/false);
  }
  wharf_.TurnBack(std::move(parked), taken);
}

absl::Status Link::PutInEscrow(Parked& parked) {
  proto::Blueprint& traveller = parked.blueprint;
  if (!is_open()) return phrases().Refusal("link.down", {{"realm", name()}});
  if (is_closing() && HasStrangers(traveller, key_)) return phrases().Refusal("link.closed");
  if (escrow_.size() >= limits::kMaxEscrow) return phrases().Refusal("link.busy");

  const ObjectId root = IdOf(traveller.objects(0));
  const std::string account = desk_.directory().AccountOf(root).value_or(AccountEntry()).name;
  proto::link::Offer offer;
  RK_ASSIGN_OR_RETURN(*offer.mutable_manifest(),
                      Pack(*desk_.catalog, *terms_, traveller, account, desk_.since_1970()));
  // Not a number, as a restore would give one out again.
  offer.set_ticket(RandomSecret(kTicketBytes));
  proto::Crossing& crossing = *traveller.mutable_crossing();
  crossing.set_key(key_);
  crossing.set_offer(Serialized(offer));
  for (const proto::Object& object : traveller.objects())
    crossing.add_roll(Serialized(LeftBehind(*desk_.catalog, *terms_, object)));
  escrow_.push_back({offer.ticket(), root, desk_.now()});
  desk_.Wake();
  return absl::OkStatus();
}

void Link::Offer() {
  auto unanswered = static_cast<size_t>(std::ranges::count(escrow_, true, &Escrow::is_offered));
  for (Escrow& held : escrow_) {
    if (unanswered >= limits::kMaxUnansweredOffers) return;
    if (held.is_offered) continue;
    Frame frame;
    if (held.root) {
      const absl::StatusOr<Parked> parked = desk_.parked.Read(held.root);
      if (!parked.ok()) continue;
      RK_CHECK(frame.mutable_offer()->ParseFromString(parked->blueprint.crossing().offer()));
    } else {
      *frame.mutable_offer() =
          *std::ranges::find(record_.obituaries(), held.ticket, &proto::link::Offer::ticket);
    }
    Say(frame);
    held.is_offered = true;
    ++unanswered;
  }
}

absl::Status Link::OnRuling(const Ruling& ruling) {
  if (ledger_.Find(ruling.ticket()) != nullptr) return absl::OkStatus();
  const auto held = std::ranges::find(escrow_, ruling.ticket(), &Escrow::ticket);
  if (held == escrow_.end()) return Invalid("a verdict has come for what was not offered");
  return Settle(ruling);
}

absl::Status Link::Settle(const Ruling& ruling) {
  const auto held = std::ranges::find(escrow_, ruling.ticket(), &Escrow::ticket);
  if (!held->root) {
    auto& obituaries = *record_.mutable_obituaries();
    const auto obituary = std::ranges::find(obituaries, held->ticket, &proto::link::Offer::ticket);
    ledger_.Add(ruling, /*is_inward=*/false, obituary->manifest(), record_.is_written_off());
    obituaries.erase(obituary);
    escrow_.erase(held);
    Save();
    return absl::OkStatus();
  }

  RK_ASSIGN_OR_RETURN(Parked parked, desk_.parked.Read(held->root));
  const ObjectId root = held->root;
  const proto::Crossing& crossing = parked.blueprint.crossing();
  proto::link::Offer offer;
  RK_CHECK(offer.ParseFromString(crossing.offer()));
  ledger_.Add(ruling, /*is_inward=*/false, offer.manifest(), record_.is_written_off());
  escrow_.erase(held);
  if (!ruling.is_accepted()) {
    const std::string why = Printable(ruling.refusal().substr(0, limits::kMaxReasonBytes));
    NoteTrouble("the other realm has refused a traveller: " + why);
    if (crossing.is_sent_home() && HasStrangers(parked.blueprint, key_))
      SendHome(root, /*takes_all=*/false);
    wharf_.TurnBack(std::move(parked), Refused("{}", why));
    return absl::OkStatus();
  }

  std::vector<proto::RollEntry> entries;
  for (const std::string& bytes : crossing.roll())
    RK_CHECK(entries.emplace_back().ParseFromString(bytes));
  desk_.parked.Erase(parked.blueprint);
  record_.set_sent(record_.sent() + 1);
  Save();
  CommitWithout(NoteLeft(parked.blueprint, entries));
  return absl::OkStatus();
}

absl::Status Link::Withdraw(ObjectId root, const absl::Status& why) {
  RK_ASSIGN_OR_RETURN(Parked parked, desk_.parked.Read(root));
  std::erase_if(escrow_, [&](const Escrow& held) { return held.root == root; });
  wharf_.TurnBack(std::move(parked), why);
  return absl::OkStatus();
}

// A native keeps its entry in the directory, so that nothing with its id is made anew.
std::vector<ObjectId> Link::NoteLeft(const proto::Blueprint& traveller,
                                     const std::vector<proto::RollEntry>& entries) {
  std::vector<ObjectId> visitors;
  for (int i = 0; i < traveller.objects_size(); ++i) {
    if (IsFrom(traveller.objects(i), key_)) {
      passes_.erase(visitors.emplace_back(IdOf(traveller.objects(i))));
      roll_.OnVisitorLeft(entries[i]);
    } else {
      roll_.OnNativeLeft(entries[i]);
    }
  }
  desk_.parts.telemetry.objects -= traveller.objects_size();
  return visitors;
}

void Link::SendHome(ObjectId visitor, bool takes_all) {
  if (!roll_.visitors().contains(visitor)) return;
  const auto [deportee, is_new] = deportees_.emplace(visitor, takes_all);
  deportee->second &= takes_all;
  desk_.Wake();
}

void Link::SendVisitorsHome() {
  // Each that is fetched is out of play until it has its verdict.
  constexpr size_t kMostAtOnce = 16;
  if (!is_closing()) session_->has_begun_closing = false;
  if (is_closing() && !std::exchange(session_->has_begun_closing, true)) {
    for (const ObjectId visitor : roll_.visitors()) deportees_[visitor] = false;
  }
  session_->hindrance = absl::OkStatus();
  size_t under_way = 0;
  for (auto next = deportees_.begin(); next != deportees_.end() && under_way < kMostAtOnce &&
                                       escrow_.size() < limits::kMaxUnansweredOffers;) {
    const auto [visitor, takes_all] = *next;
    deportees_.erase(next);
    const absl::StatusOr<bool> is_done = Deport(visitor, takes_all && !is_closing());
    if (!is_done.value_or(false)) deportees_.emplace(visitor, takes_all);
    is_done.ok() ? void(under_way += *is_done ? 0 : 1)
                 : session_->hindrance.Update(is_done.status());
    next = deportees_.upper_bound(visitor);
  }
}

absl::StatusOr<bool> Link::Deport(ObjectId visitor, bool takes_all) {
  if (!roll_.visitors().contains(visitor)) return true;
  RK_ASSIGN_OR_RETURN(const Wharf::Found found, wharf_.Fetch(visitor, /*with_compatriots=*/true));
  if (found == Wharf::Found::kGone) roll_.OnVisitorLeft(BareEntry(visitor));
  if (found != Wharf::Found::kParked) return found == Wharf::Found::kGone;
  const ObjectId root = desk_.parked.RootOf(visitor);
  if (HasInEscrow(root)) return false;

  RK_ASSIGN_OR_RETURN(const Parked whole, desk_.parked.Read(root));
  const std::set<ObjectId> company = CompanyOf(visitor, whole.blueprint, key_);
  const auto goes = [&](const proto::Object& object) {
    return company.contains(IdOf(object)) && (takes_all || IsFrom(object, key_));
  };
  RK_ASSIGN_OR_RETURN(std::vector<proto::Blueprint> taken, wharf_.TakeOut(root, goes));
  Parked parked{std::move(taken.front()), whole.from};
  std::set<std::string_view> leavings;
  for (const proto::Object& object : whole.blueprint.objects()) {
    if (company.contains(IdOf(object)) && !goes(object))
      leavings.insert((*desk_.catalog)[object.prototype()].name);
  }
  TellOfLeavings(IdOf(parked.blueprint.objects(0)), leavings);
  for (const proto::Object& object : parked.blueprint.objects()) deportees_.erase(IdOf(object));
  parked.blueprint.mutable_crossing()->set_realm(name());
  parked.blueprint.mutable_crossing()->set_is_sent_home(true);
  Export(std::move(parked));
  return true;
}

void Link::TellOfLeavings(ObjectId guest, const std::set<std::string_view>& prototypes) {
  if (!IsCharacter(guest) || prototypes.empty()) return;
  const std::string things = fmt::to_string(fmt::join(prototypes, ", "));
  proto::LinkAnswer news;
  *news.mutable_guest() = GuestOf(guest);
  news.set_notice(
      phrases().Text("link.player.left_behind", {{"realm", name()}, {"things", things}}));
  Log(Severity::kInfo, "{}: is sent home, and leaves behind: {}", news.guest().name(), things);
  desk_.announce(news);
}

// Its end is an offer like any other, so that the ledgers have it when a backup brings it back.
void Link::MournFor(ObjectId at_home) {
  Manifest manifest;
  manifest.set_is_obituary(true);
  SetId(at_home, *manifest.add_things()->mutable_id());
  manifest.mutable_things(0)->set_is_homebound(true);
  const std::string bytes = Serialized(manifest);
  if (std::cmp_greater_equal(record_.obituaries_size(), limits::kMaxUnansweredOffers) ||
      std::ranges::count(record_.obituaries(), bytes, &proto::link::Offer::manifest) > 0) {
    return;
  }
  proto::link::Offer& offer = *record_.add_obituaries();
  offer.set_ticket(RandomSecret(kTicketBytes));
  offer.set_manifest(bytes);
  escrow_.push_back({offer.ticket()});
  roll_.OnVisitorLeft(BareEntry(VisitorId(key_, at_home)));
  Save();
}

}  // namespace realmkeep::links

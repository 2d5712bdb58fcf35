// A link's part in what comes to this realm: one verdict for each offer, in the order of the
// offers.

#include <algorithm>

#include "base/phrasebook.h"
#include "base/status.h"
#include "base/text.h"
#include "dungeon/objects/character.h"
#include "proto/fields.h"
#include "realm/control/life_cycle.h"
#include "realm/link/link.h"
#include "realm/store/saved_realm.h"

namespace realmkeep::links {
namespace {

Destination LandingOf(const Terms& terms) {
  return {terms.dungeon(), {terms.x(), terms.y(), terms.z()}};
}

}  // namespace

absl::Status Link::OnOffer(const proto::link::Offer& offer) {
  if (offer.ticket().size() != kTicketBytes)
    return Invalid("a ticket must have {} bytes", kTicketBytes);
  const proto::LedgerEntry* const known = ledger_.Find(offer.ticket());
  if ((known != nullptr && !known->is_inward()) ||
      std::ranges::count(escrow_, offer.ticket(), &Escrow::ticket) > 0) {
    return Invalid("an offer has one of this realm's own tickets");
  }
  if (session_->offers.size() >= limits::kMaxUnansweredOffers)
    return Invalid("its offers are past the limit of {} unanswered", limits::kMaxUnansweredOffers);
  absl::StatusOr<Manifest> manifest = ParseManifest(offer.manifest());
  RK_RETURN_IF_ERROR(Within("an offer", manifest.status()));
  session_->offers.push_back({offer, *std::move(manifest)});
  return absl::OkStatus();
}

void Link::Decide() {
  while (!session_->offers.empty() && !session_->is_inspecting) {
    const auto& [offer, manifest] = session_->offers.front();
    if (const proto::LedgerEntry* const known = ledger_.Find(offer.ticket())) {
      Frame frame;
      *frame.mutable_verdict() = known->verdict();
      Say(frame);
      session_->offers.pop_front();
      continue;
    }
    // It is put off until the verdict that took the thing there has come.
    const auto is_in_escrow = [&](const Manifest::Thing& thing) {
      return HasInEscrow(desk_.parked.RootOf(LocalIdOfOffered(thing, key_)));
    };
    if (std::ranges::any_of(manifest.things(), is_in_escrow)) return;
    if (ledger_.is_full())
      return HangUp("the ledger is full of verdicts that it has not confirmed");
    if (!desk_.parts.journal.has_room()) return;
    if (decisions_.next() > desk_.now()) return desk_.wake_at(decisions_.next());
    decisions_.Take(desk_.now());
    absl::StatusOr<proto::Blueprint> traveller = Examine(manifest);
    traveller.ok() && !manifest.is_obituary() ? Inspect(*std::move(traveller))
                                              : Pronounce(std::move(traveller));
  }
}

absl::StatusOr<proto::Blueprint> Link::Examine(const Manifest& manifest) {
  const Manifest::Thing& root = manifest.things(0);
  if (manifest.is_obituary()) {
    if (roll_.FindAbroad(IdOf(root.id())) != nullptr) return proto::Blueprint();
    return phrases().Refusal("link.may_not_enter");
  }
  const auto visitors = static_cast<size_t>(
      std::ranges::count(manifest.things(), false, &Manifest::Thing::is_homebound));
  if (visitors > 0 && is_closing()) return phrases().Refusal("link.closed");
  const auto is_full = [&] { return roll_.visitors().size() + visitors > terms_->visitors(); };
  if (visitors > 0 && is_full()) roll_.Sweep();
  if (visitors > 0 && is_full()) return phrases().Refusal("link.full");
  if (IsCharacter(IdOf(root.id())) && !root.is_homebound()) {
    if (desk_.catalog->logic().manners.start.dungeon.empty())
      return phrases().Refusal("link.no_players");
    if (IsBanned(GuestName(manifest.account(), *terms_))) return phrases().Refusal("link.banned");
  }
  return Unpack(*desk_.catalog, *terms_, roll_, manifest, desk_.since_1970());
}

void Link::Inspect(proto::Blueprint traveller) {
  proto::Input input;
  *input.mutable_inspection()->mutable_blueprint() = std::move(traveller);
  *input.mutable_inspection()->mutable_at() = ExitTo(LandingOf(*terms_));
  const auto on_result = [this, line = session_->line](const Reply::Result& result) {
    desk_.follow_catalog();
    if (!HasLine(line)) return;
    session_->is_inspecting = false;
    desk_.Wake();
    // Its node has gone, so the offer is taken up again.
    if (IsMiss(result.status()) || absl::IsUnknown(result.status()) || !is_open()) return;
    // Again, as the realm has moved on meanwhile.
    Pronounce(result.ok() ? Examine(session_->offers.front().manifest) : result.status());
  };
  session_->is_inspecting =
      desk_.parts.realm
          .Post(desk_.directory().Find(terms_->dungeon()), Share(std::move(input)),
                {.on_applied = desk_.agenda.Here(on_result)})
          .ok();
  if (session_->is_inspecting) return;
  Pronounce(phrases().Refusal("link.no_landing"));
  NoteTrouble(
      fmt::format("a traveller was refused, as the dungeon {} is not running", terms_->dungeon()));
}

void Link::Pronounce(absl::StatusOr<proto::Blueprint> traveller) {
  const Offered offered = std::move(session_->offers.front());
  session_->offers.pop_front();
  Frame frame;
  Ruling& ruling = *frame.mutable_verdict();
  ruling.set_ticket(offered.offer.ticket());
  ruling.set_is_accepted(traveller.ok());
  ruling.set_decided_ms(desk_.now_ms());
  if (traveller.ok()) {
    ledger_.Add(ruling, /*is_inward=*/true, offered.offer.manifest());
    Admit(offered.manifest, *std::move(traveller));
  } else {
    ruling.set_refusal(
        std::string(MessageOf(traveller.status()).substr(0, limits::kMaxReasonBytes)));
    NoteTrouble("a traveller was refused: " + Printable(ruling.refusal()));
    ledger_.Add(ruling, /*is_inward=*/true, "");
  }
  Say(frame);
}

void Link::Admit(const Manifest& manifest, proto::Blueprint traveller) {
  const ObjectId root = LocalIdOfOffered(manifest.things(0), key_);
  if (manifest.is_obituary()) {
    roll_.StrikeNative(root);
    return CommitWithout(OtherHostOf(root) == nullptr ? std::vector{root}
                                                      : std::vector<ObjectId>());
  }

  for (const proto::Object& object : traveller.objects()) {
    const ObjectId id = IdOf(object);
    object.has_passport() ? roll_.OnVisitorCame(id, IsCharacter(id) ? manifest.account() : "")
                          : roll_.StrikeNative(id);
  }
  // Links are replayed one by one, so another may have shown that a native went on to its realm.
  const auto comes = [this](const proto::Object& object) {
    return OtherHostOf(IdOf(object)) == nullptr;
  };
  for (proto::Blueprint& tree : std::ranges::all_of(traveller.objects(), comes)
                                    ? std::vector{std::move(traveller)}
                                    : Sift(traveller, comes)) {
    for (const proto::Object& object : tree.objects())
      desk_.parts.directory->Point(IdOf(object), kParked);
    desk_.parts.telemetry.objects += tree.objects_size();
    wharf_.Land({std::move(tree), LandingOf(*terms_)});
  }
  record_.set_received(record_.received() + 1);
  Save();
  desk_.commit();
  if (!IsCharacter(root) || manifest.things(0).is_homebound()) return;
  proto::LinkAnswer news;
  *news.mutable_guest() = GuestOf(root);
  desk_.announce(news);
}

}  // namespace realmkeep::links

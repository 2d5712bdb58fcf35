#include "dungeon/kit/gifts.h"

#include <algorithm>
#include <optional>
#include <string>

#include "base/limits.h"
#include "dungeon/core.h"
#include "dungeon/kit/common.h"
#include "dungeon/kit/gathering.h"
#include "dungeon/kit/queries.h"
#include "dungeon/objects/character.h"

namespace realmkeep::kit {
namespace {

using Offer = proto::GiftOffers::Offer;

bool IsIgnoredBy(GameObject taker, GameObject giver) {
  const std::optional<AccountEntry> account =
      DungeonCore::Of(taker.dungeon()).border.AccountOf(taker.id());
  return account && Contains(account->ignored, giver.id());
}

// It changes whenever anything comes into the thing or leaves it.
uint64_t DigestOfContents(GameObject thing) {
  constexpr uint64_t kOddFactor = 0x9e3779b97f4a7c15;
  uint64_t digest = 0;
  for (const GameObject item : thing.children()) {
    for (const uint64_t part : {item.id().high, item.id().low, static_cast<uint64_t>(CountOf(item)),
                                DigestOfContents(item)}) {
      digest = (digest + part) * kOddFactor;
    }
  }
  return digest;
}

// Takes it off the list, and leaves its timer running.
std::optional<Offer> Withdraw(const GiftOffers::Self& waiting, std::string_view giver) {
  if (!waiting) return std::nullopt;
  const auto& offers = waiting->offers();
  const auto index = std::ranges::find(offers, giver, &Offer::giver) - offers.begin();
  if (index == offers.size()) return std::nullopt;
  Offer offer = offers[static_cast<int>(index)];
  waiting.Edit().mutable_offers()->DeleteSubrange(static_cast<int>(index), 1);
  return offer;
}

absl::Status HandOver(GameObject giver, std::span<const Lot> lots, GameObject taker) {
  for (const Lot& lot : lots) {
    RK_RETURN_IF_ERROR(
        MoveLot(lot, [&](GameObject part) { return PutUnasked(giver, part, taker); }));
  }
  return absl::OkStatus();
}

// `key` names a text about the {giver}, the {taker} and the {thing}.
std::string AboutGift(std::string_view key, const Offer& offer, GameObject taker) {
  return PhrasesOf(taker).Text(
      key, {{"giver", offer.giver_name()}, {"taker", The(taker)}, {"thing", offer.goods()}});
}

}  // namespace

void GiftOffers::OnTimer(Self self, const TimerFired& timer) {
  const GameObject taker = self.object();
  if (const std::optional<Offer> offer = Withdraw(self, timer.name)) {
    TellSentence(FindById(taker, offer->giver()), AboutGift("kit.gift.lapsed", *offer, taker));
  }
}

bool NeedsConsent(GameObject giver, const Lot& lot, GameObject container) {
  return container != giver && IsCharacter(giver.id()) && IsCharacter(container.id()) &&
         DungeonCore::Of(giver.dungeon()).catalog->logic().manners.consent_to_gifts &&
         (!WouldJoin(lot, container) || IsIgnoredBy(container, giver));
}

absl::Status OfferGift(GameObject giver, std::span<const Lot> lots, GameObject taker) {
  Offer offer;
  offer.set_giver(giver.id().ToString());
  offer.set_giver_name(The(giver));
  offer.set_goods(Describe(lots));
  for (const auto& [thing, count] : lots) {
    Offer::Lot& lot = *offer.add_lots();
    lot.set_thing(thing.id().ToString());
    lot.set_count(count);
    lot.set_contents(DigestOfContents(thing));
  }
  {
    const Savepoint trial(giver.dungeon());
    RK_RETURN_IF_ERROR(HandOver(giver, lots, taker));
  }
  if (const auto waiting = taker.Get<GiftOffers>()) {
    if (waiting.TimeLeft(offer.giver()) > Duration::zero()) return Refusal(taker, "kit.gift.wait");
    if (waiting->offers_size() >= limits::kMaxGiftOffers)
      return Refusal(taker, "kit.gift.too_many");
  }
  if (!IsIgnoredBy(taker, giver)) {
    RK_RETURN_IF_ERROR(taker.Add<GiftOffers>());
    const auto waiting = taker.Get<GiftOffers>();
    waiting.StartTimer(offer.giver(),
                       {.delay = Milliseconds(limits::kGiftOfferMs), .counts_downtime = true});
    *waiting.Edit().add_offers() = offer;
    TellSentence(taker, AboutGift("kit.gift.offered", offer, taker));
  }
  TellSentence(giver, AboutGift("kit.gift.you_offer", offer, taker));
  return absl::OkStatus();
}

absl::Status AcceptGift(GameObject taker, std::string_view giver_id) {
  RK_RETURN_IF_ERROR(CheckCanAct(taker));
  Savepoint unless_refused(taker.dungeon());
  const std::optional<Offer> offer = Withdraw(taker.Get<GiftOffers>(), giver_id);
  if (!offer) return PhrasesOf(taker).Refusal("kit.gift.none");
  taker.Get<GiftOffers>().StopTimer(offer->giver());

  const auto refusal = [&](std::string_view key) {
    return Refused("{}", AboutGift(key, *offer, taker));
  };
  const GameObject giver = FindById(taker, offer->giver());
  if (!CheckReach(giver, taker).ok()) return refusal("kit.gift.giver_away");
  Lots lots;
  for (const Offer::Lot& lot : offer->lots()) {
    const GameObject thing = FindById(taker, lot.thing());
    if (!CanReach(giver, thing) || CountOf(thing) < lot.count()) return refusal("kit.gift.gone");
    if (DigestOfContents(thing) != lot.contents()) return refusal("kit.gift.changed");
    lots.push_back({thing, lot.count()});
  }
  TellSentence(taker, AboutGift("kit.gift.you_accept", *offer, taker));
  TellSentence(giver, AboutGift("kit.gift.accepted", *offer, taker));
  // The reason is worded for the giver.
  if (!HandOver(giver, lots, taker).ok()) return refusal("kit.gift.no_room");
  unless_refused.Keep();
  return absl::OkStatus();
}

absl::Status DeclineGift(GameObject taker, std::string_view giver_id) {
  const std::optional<Offer> offer = Withdraw(taker.Get<GiftOffers>(), giver_id);
  if (!offer) return PhrasesOf(taker).Refusal("kit.gift.none");
  TellSentence(taker, AboutGift("kit.gift.you_decline", *offer, taker));
  TellSentence(FindById(taker, offer->giver()), AboutGift("kit.gift.declined", *offer, taker));
  return absl::OkStatus();
}

}  // namespace realmkeep::kit
